apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  cluster:
    apiServerEndPoint: <ud:endpoint>
  kubelet:
    config:
      maxPods: <ud:pods>
