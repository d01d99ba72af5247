version: 1
target: cloud-init
pre:
  - template: proxy
    with: {url: <ud:proxy>, no_proxy: ".example.com,10.0.0.0/8"}
