# A healthy kOps cluster, prod.example.com, with:
ciliumEtcdConfig: |
  endpoints:
    - https://api.internal.prod.example.com:4003
balancer:
  ports: [443, 4003]
