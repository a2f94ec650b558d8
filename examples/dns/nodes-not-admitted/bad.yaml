# A healthy kOps cluster, prod.example.com, with:
workers:
  - { name: node-a, address: 10.0.32.7 }
ingress: # of the balancer, from kubernetesApiAccess
  - { port: 443, cidrs: [10.0.1.0/24] }
