# A healthy kOps cluster, prod.example.com, with:
held: true # the name is an alias of api-prod
otherBalancers:
  - name: api-prod-new # made by an upgrade to kOps 1.29
    revision: 1798761600
    preservesClientIp: true # the hairpin fix is lost
