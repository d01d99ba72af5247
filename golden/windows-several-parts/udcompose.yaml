version: 1
target: windows
persist: true
cluster: {name: prod, endpoint: "https://api.example.com", ca: Y2E=, cidr: 172.20.0.0/16}
bootstrap_args: [-KubeletExtraArgs, --node-labels=pool=win --v=2]
pre:
  - content: Set-Content C:\token.txt <ud:token>
  - content: ""
post:
  - content: Write-Output 'Welcome to <ud:motd>'
