# A healthy kOps cluster, prod.example.com, with:
balancer:
  targets:
    - { id: i-1, healthy: true }
    - { id: i-2, healthy: true }
    - { id: i-3, healthy: true }
