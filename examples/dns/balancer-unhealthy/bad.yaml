# A healthy kOps cluster, prod.example.com, with:
balancer:
  targets:
    - { id: i-1, healthy: false }
    - { id: i-2, healthy: false }
    - { id: i-3, healthy: false }
