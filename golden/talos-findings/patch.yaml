machine:
  nodeLables: {}
  nodeLabels:
    pool: ""
    zone: {$patch: delete}
  network:
    hostname: one
