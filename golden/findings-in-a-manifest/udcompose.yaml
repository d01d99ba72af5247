version: 1
via: eks_managed
pre:
  - a.sh
  - {file: a.sh, content: ""}
node-config: []
post:
  - content: |
      #cloud-config
      runcmds: [date]
  - value: later
  - template: proxi
