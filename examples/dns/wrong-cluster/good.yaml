# A healthy kOps cluster, prod.example.com, with:
kubeconfig: prod.example.com # its current context
