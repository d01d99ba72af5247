machine:
  nodeLabels:
    pool: {$patch: delete}
    zone: <ud:zone>
  network:
    interfaces:
      - {interface: eth0, mtu: 9001}
---
apiVersion: v1alpha1
kind: HostnameConfig
$patch: delete
