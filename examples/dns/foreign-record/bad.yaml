# A healthy kOps cluster, prod.example.com, with:
records: # of api.internal.prod.example.com
  - { type: CNAME, values: [proxy.example.net] }
