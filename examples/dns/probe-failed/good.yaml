# A healthy kOps cluster, prod.example.com, with:
handshake: succeeds # TLS through the balancer
