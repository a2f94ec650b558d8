# A healthy kOps cluster, prod.example.com, with:
balancer:
  internal: true
  preservesClientIp: false
