pods: 58
release: 1.30
reserved: {cpu: 250m}
password: 'a''b"c: $d'
motd: ""
