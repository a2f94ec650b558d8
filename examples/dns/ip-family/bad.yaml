# A healthy kOps cluster, prod.example.com, with:
records: # of api.internal.prod.example.com
  - { type: AAAA, values: ['2001:db8::1'] }
balancer:
  ipv6: false
