version: 1
target: oke
bootstrap_args: [--kubelet-extra-args, --node-labels=rack=<ud:rack>]
pre: [{file: packages.yaml}]
node_config: [{template: oke-init}]
post: [{file: post.sh}]
groups:
  ad-1: {values: {rack: a}}
  ad-2: {values: {rack: b}}
