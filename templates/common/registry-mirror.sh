#!/bin/bash
set -euo pipefail
export LC_ALL=C
registry=<ud:registry>
set -- <ud:endpoints|sh>
fail() { echo "udcompose registry-mirror: $1" >&2; exit 1; }

host='([A-Za-z0-9][A-Za-z0-9._-]*|\[[0-9A-Fa-f:.]+\])(:[0-9]+)?'
if [[ $registry == '*' ]]; then
  registry=_default
elif [[ ! $registry =~ ^$host$ ]]; then
  fail "registry must be HOST[:PORT] or *"
fi
(($#)) || fail "endpoints is empty"
config=
for url; do
  [[ $url =~ ^https?://$host(/[A-Za-z0-9._~%/-]*)?$ ]] ||
    fail "each endpoint must be http(s)://HOST[:PORT][/PATH]"
  [[ $config != *"\"$url\""* ]] || continue
  config+="[host.\"$url\"]"$'\ncapabilities = ["pull", "resolve"]\n'
  # containerd would add a second /v2.
  [[ $url != *://*/v2/?* ]] || config+=$'override_path = true\n'
done
mkdir -p "/etc/containerd/certs.d/$registry"
printf %s "$config" >"/etc/containerd/certs.d/$registry/hosts.toml"
