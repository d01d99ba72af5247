---
apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  cluster:
    name: <ud:name|optional>
    apiServerEndpoint: <ud:endpoint|optional>
    certificateAuthority: <ud:ca|optional>
    cidr: <ud:cidr|optional>
