#cloud-config
runcmd: [date]
