# A healthy kOps cluster, prod.example.com, with:
held: true
masters:
  master-3: { readyForMinutes: 8, pod: true }
