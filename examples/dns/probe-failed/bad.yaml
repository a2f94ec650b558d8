# A healthy kOps cluster, prod.example.com, with:
handshake: timed out # TLS through the balancer
