# A healthy kOps cluster, prod.example.com, with:
otherBalancers: # besides api-prod
  - name: api-prod-copy # with the same tags
flags: { load-balancer: api-prod }
