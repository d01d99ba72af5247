version: 1
target: oke
pre:
  - template: registry-mirror
    with: {registry: images.example.com, endpoints: ["https://a.example.com", "http://b.example.com:5000"]}
node_config:
  - template: oke-init
