#!/bin/bash
set -euo pipefail

mkdir -p /srv/cache /etc/agent
for disk in /dev/nvme1n1 /dev/nvme2n1; do
  if [ -b "$disk" ]; then
    echo "found $disk" >>/var/log/setup.log
  fi
done
cat >/etc/agent/agent.conf <<CONF
host = $(hostname)
pool = general
CONF
chmod 600 /etc/agent/agent.conf
