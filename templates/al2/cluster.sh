#!/bin/bash
set -e
/etc/eks/bootstrap.sh <ud:name> <ud:arguments|sh>
