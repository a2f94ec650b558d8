# A healthy kOps cluster, prod.example.com, with:
held: true
dnsController:
  replicas: 1
