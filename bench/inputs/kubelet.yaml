apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  kubelet:
    config:
      maxPods: 58
      evictionHard:
        memory.available: 200Mi
        nodefs.available: 10%
      kubeReserved:
        cpu: 250m
        memory: 1Gi
    flags:
      - --node-labels=team=payments,node.kubernetes.io/lifecycle=spot
      - --register-with-taints=dedicated=payments:NoSchedule
