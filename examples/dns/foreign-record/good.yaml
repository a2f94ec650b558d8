# A healthy kOps cluster, prod.example.com, with:
records: # of api.internal.prod.example.com
  - { type: A, values: [10.0.1.1, 10.0.1.2, 10.0.1.3] }
