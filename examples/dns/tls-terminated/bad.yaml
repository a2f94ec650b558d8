# A healthy kOps cluster, prod.example.com, with:
balancer:
  protocol: TLS # on 443, from sslCertificate in the spec
