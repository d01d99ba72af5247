#cloud-config
write_files:
  - path: /etc/motd
    content: "Größe: 5 µm, 準備完了 ✓"
