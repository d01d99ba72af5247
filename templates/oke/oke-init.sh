#!/bin/bash
# Starts a managed OKE node with the script that its node pool put in the instance's metadata.
set -euo pipefail
wait=<ud:wait_seconds|optional>
fail() { echo "udcompose oke-init: $1; the node was not started" >&2; exit 1; }

[[ ${wait:=300} =~ ^[1-9][0-9]{0,6}$ ]] || fail "wait_seconds must be 1 or more"
until encoded=$(curl -fsS --noproxy '*' --max-time 10 -H 'Authorization: Bearer Oracle' \
  http://169.254.169.254/opc/v2/instance/metadata/oke_init_script) && [[ $encoded ]]; do
  ((SECONDS < wait)) || fail "the metadata service gave no oke_init_script within $wait seconds"
  sleep 2
done
base64 --decode <<<"$encoded" >/var/run/oke-init.sh || fail "oke_init_script is not base64"
bash /var/run/oke-init.sh <ud:bootstrap_args|sh|optional>
