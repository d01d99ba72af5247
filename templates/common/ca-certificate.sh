#!/bin/bash
set -euo pipefail
encoded=<ud:pem|base64>
fail() { echo "udcompose ca-certificate: $1" >&2; exit 1; }

pem=$(base64 -d <<<"$encoded" | tr -d '\r')
[[ $pem != *'PRIVATE KEY-----'* ]] || fail "pem holds a private key"
[[ $pem == *'-----BEGIN CERTIFICATE-----'*'-----END CERTIFICATE-----'* ]] ||
  fail "pem holds no PEM certificate"

if [[ -d /etc/pki/ca-trust/source/anchors ]]; then
  folder=/etc/pki/ca-trust/source/anchors update=update-ca-trust
elif [[ -d /usr/local/share/ca-certificates ]]; then
  folder=/usr/local/share/ca-certificates update=update-ca-certificates
else
  fail "this system has no known trust store; install ca-certificates"
fi
# Debian links only the files that hold one certificate.
hash=$(sha256sum <<<"$pem")
awk -v stem="$folder/udcompose-${hash:0:12}" '
  /-----BEGIN CERTIFICATE-----/ { file = stem "-" (++count) ".crt" }
  file { print >file }
  /-----END CERTIFICATE-----/ { close(file); file = "" }' <<<"$pem"
timeout 120 "$update" || fail "$update did not succeed within 120 seconds"

# A running container runtime has read the store already.
for unit in containerd crio docker; do
  if systemctl is-active --quiet "$unit"; then
    timeout 120 systemctl restart "$unit" || fail "$unit did not restart within 120 seconds"
  fi
done
