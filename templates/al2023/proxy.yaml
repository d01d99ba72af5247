apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  instance:
    environment:
      default:
        HTTP_PROXY: "<ud:url>"
        HTTPS_PROXY: "<ud:url>"
        NO_PROXY: "localhost,127.0.0.1,169.254.169.254,fd00:ec2::254,<ud:no_proxy|optional>"
        http_proxy: "<ud:url>"
        https_proxy: "<ud:url>"
        no_proxy: "localhost,127.0.0.1,169.254.169.254,fd00:ec2::254,<ud:no_proxy|optional>"
