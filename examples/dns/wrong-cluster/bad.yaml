# A healthy kOps cluster, prod.example.com, with:
kubeconfig: staging.example.com # its current context
