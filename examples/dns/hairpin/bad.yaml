# A healthy kOps cluster, prod.example.com, with:
balancer:
  internal: true
  preservesClientIp: true # AWS's default, which kOps leaves
