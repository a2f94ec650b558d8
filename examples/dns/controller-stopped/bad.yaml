# A healthy kOps cluster, prod.example.com, with:
held: true
dnsController:
  replicas: 0 # scaled down by hand
