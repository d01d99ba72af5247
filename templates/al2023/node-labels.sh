#!/bin/bash
set -euo pipefail
script=<ud:script|base64|optional>
set -- <ud:metadata|sh|optional>
fail() { echo "udcompose node-labels: $1; no label is set" >&2; exit 1; }

[[ $script$* ]] || fail "give metadata or script"
name=udcompose-labels-$(printf %s "${0##*/}" | tr -c 'A-Za-z0-9._-' _)
lines=
if [[ $script ]]; then
  mkdir -p /var/lib/udcompose
  install -m 700 /dev/null "/var/lib/udcompose/$name"
  base64 -d <<<"$script" >"/var/lib/udcompose/$name"
  lines=$(timeout -k 5 120 "/var/lib/udcompose/$name" </dev/null) ||
    fail "the script did not succeed within 120 seconds"
fi

export LC_ALL=C
ask() { timeout 30 curl -fsS --noproxy '*' --max-time 5 --retry 3 "${@:2}" "http://169.254.169.254/latest/$1"; }
for item; do
  [[ $item ]] || continue
  [[ $item =~ ^[^=[:space:]]+=[A-Za-z0-9._:/@-]+$ ]] || fail "each item of metadata must be KEY=PATH"
  token=${token:-$(ask api/token -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 600')} ||
    fail "the metadata service gave no token within 30 seconds"
  value=$(ask "meta-data/${item#*=}" -H "X-aws-ec2-metadata-token: $token") ||
    fail "the metadata service gave nothing for ${item%%=*} within 30 seconds"
  [[ $value != *$'\n'* ]] || fail "the metadata for ${item%%=*} has several lines"
  lines+=$'\n'${item%%=*}=$value
done

# One label that the kubelet refuses would keep the node from joining.
word='[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?'
part='[a-z0-9]([a-z0-9-]*[a-z0-9])?'
reserved='^(.*\.)?(kubernetes|k8s)\.io/'
allowed='^((.*\.)?(node|kubelet)\.kubernetes\.io/.*|kubernetes\.io/(hostname|os|arch)|'
allowed+='beta\.kubernetes\.io/(os|arch|instance-type)|'
allowed+='(topology|failure-domain\.beta)\.kubernetes\.io/(zone|region))$'
labels='' count=0
while IFS= read -r line; do
  [[ $line ]] || continue
  count=$((count + 1)) key=${line%%=*} prefix=${line%%[/=]*}
  [[ $line =~ ^($part(\.$part)*/)?$word=($word)?$ && ${#prefix} -le 253 ]] ||
    fail "label $count is not a valid KEY=VALUE"
  [[ ! $key =~ $reserved || $key =~ $allowed ]] || fail "a kubelet may not set $key"
  labels+=${labels:+,}$line
done <<<"$lines"
[[ $labels ]] || exit 0

mkdir -p /etc/eks/nodeadm.d
file=/etc/eks/nodeadm.d/$name
printf '%s\n' 'apiVersion: node.eks.aws/v1alpha1' 'kind: NodeConfig' 'spec:' '  kubelet:' \
  "    flags: [\"--node-labels=$labels\"]" >"$file.new"
mv "$file.new" "$file.yaml"
