# A healthy kOps cluster, prod.example.com, with:
records: # of api.internal.prod.example.com
  - { type: A, alias: api-prod.elb.us-east-1.amazonaws.com }
