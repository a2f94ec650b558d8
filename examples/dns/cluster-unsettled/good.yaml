# A healthy kOps cluster, prod.example.com, with:
masters:
  master-2: { ready: true, leaving: false }
