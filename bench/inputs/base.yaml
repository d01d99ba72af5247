#cloud-config
package_update: true
packages: [jq, chrony]
users:
  - default
  - name: deploy
    groups: [wheel]
    shell: /bin/bash
    lock_passwd: true
write_files:
  - path: /etc/sysctl.d/90-node.conf
    permissions: "0644"
    content: |
      vm.max_map_count = 262144
      net.core.somaxconn = 4096
runcmd:
  - sysctl --system
  - [systemctl, enable, --now, chronyd]
