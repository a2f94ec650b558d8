# A healthy kOps cluster, prod.example.com, with:
services:
  - name: ingress
    annotations:
      dns.alpha.kubernetes.io/internal: api.internal.prod.example.com
