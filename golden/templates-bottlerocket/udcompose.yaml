version: 1
target: bottlerocket
pre:
  - template: proxy
    with: {url: <ud:proxy>, no_proxy: ".example.com,10.0.0.0/8"}
  - template: ca-certificate
    with: {pem: {file: company.pem}}
  - template: registry-mirror
    with: {registry: images.example.com, endpoints: ["https://a.example.com", "http://b.example.com:5000"]}
