version: v1alpha1 # Comments are not written.
machine:
    type: worker
    nodeLabels: {release: "1.10", pool: blue}
    files:
        - {path: /var/motd, op: create, permissions: 0o644, content: "one\ntwo\n"}
    network:
        interfaces:
            - {interface: eth0, dhcp: true}
---
apiVersion: v1alpha1
kind: HostnameConfig
auto: stable
