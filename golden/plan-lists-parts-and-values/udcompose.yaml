version: 1
via: eks-managed
pre:
  - file: kubelet.yaml
post:
  - content: |
      #!/bin/bash
      register --zone <ud:zone> --token <ud:token>
groups:
  zone-a: {values: {zone: eu-west-1a}}
  zone-b: {values: {zone: eu-west-1b}, post: [{file: motd.sh}]}
