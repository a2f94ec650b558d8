# A healthy kOps cluster, prod.example.com, with:
balancer:
  protocol: TCP # on 443
