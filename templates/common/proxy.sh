#!/bin/bash
set -euo pipefail
export LC_ALL=C
url=<ud:url>
direct=<ud:no_proxy|optional>
fail() { echo "udcompose proxy: $1" >&2; exit 1; }

# Without these characters, systemd and a shell read the file alike.
[[ $url =~ ^[a-z0-9]+://[[:graph:]]+$ && $url != *[\'\\]* ]] ||
  fail "url must be SCHEME://HOST[:PORT]; percent-encode a password"
[[ $direct =~ ^[][A-Za-z0-9.,:/*_-]*$ ]] ||
  fail "no_proxy must be names, addresses and ranges joined by commas"
direct=localhost,127.0.0.1,169.254.169.254,fd00:ec2::254${direct:+,$direct}

file=/etc/udcompose/proxy.env
mkdir -p "${file%/*}"
install -m 600 /dev/null "$file"
printf "%s='%s'\n" HTTP_PROXY "$url" HTTPS_PROXY "$url" NO_PROXY "$direct" \
  http_proxy "$url" https_proxy "$url" no_proxy "$direct" >"$file"
for unit in containerd crio docker kubelet sandbox-image; do
  mkdir -p "/etc/systemd/system/$unit.service.d"
  printf '[Service]\nEnvironmentFile=%s\n' "$file" \
    >"/etc/systemd/system/$unit.service.d/udcompose-proxy.conf"
done
timeout 120 systemctl daemon-reload || fail "systemd did not reload within 120 seconds"
for unit in containerd crio docker; do
  if systemctl is-active --quiet "$unit"; then
    timeout 120 systemctl restart "$unit" || fail "$unit did not restart within 120 seconds"
  fi
done
