# A healthy kOps cluster, prod.example.com, with:
masters:
  master-2: { leaving: true } # cordoned by a rolling update
