version: 1
target: bottlerocket
via: self
cluster:
  name: demo
  endpoint: https://demo.example.com
  ca: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCkFBQUEKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  cidr: <ud:cidr>
  dns_ips: [169.254.20.10]
pre:
  - content: |
      [settings.kernel]
      lockdown = "none"
      sysctl = { "vm.max_map_count" = "65530" }

      [[settings.container-registry.mirrors]]
      registry = "images.example.com"
      endpoint = ["https://a.example.com"]
node_config:
  - content: |
      [settings.kubernetes]
      max-pods = 110
post:
  - content: |
      settings.kernel.lockdown = "integrity"
      settings.container-registry.mirrors = [{ registry = "*", endpoint = ["https://b.example.com"] }]
