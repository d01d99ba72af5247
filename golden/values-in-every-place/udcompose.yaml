version: 1
node_config:
  - content: |
      apiVersion: node.eks.aws/v1alpha1
      kind: NodeConfig
      spec:
        kubelet:
          config:
            maxPods: <ud:pods|int>
            kubeReserved: <ud:reserved|json>
            podPidsLimit: <ud:absent|int|optional>
          flags:
            - --node-labels=release=<ud:release>
        instance:
          environment:
            default: {RELEASE: <ud:release>, PASSWORD: <ud:password>}
        containerd:
          config: |
            [plugins."io.containerd.grpc.v1.cri".registry.configs."example.com".auth]
            password = "<ud:password>"
post:
  - content: |
      #cloud-config
      write_files:
        - path: /etc/agent
          content: |
            password <ud:password>
      runcmd:
        - echo <ud:password>
  - content: |
      #!/bin/bash
      # <ud:comment> is left alone.
      echo <ud:password> "<ud:password>" '<ud::literal>' <ud:password|base64>
  - value: motd
    type: text/x-shellscript
