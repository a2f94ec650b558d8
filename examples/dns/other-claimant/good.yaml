# A healthy kOps cluster, prod.example.com, with:
services:
  - name: ingress
    annotations:
      dns.alpha.kubernetes.io/internal: apps.internal.prod.example.com
