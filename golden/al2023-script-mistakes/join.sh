#!/bin/bash
/etc/eks/bootstrap.sh prod
nodeadm init
until systemctl is-active kubelet; do sleep 1; done
echo it's up
