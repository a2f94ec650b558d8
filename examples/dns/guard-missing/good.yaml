# A healthy kOps cluster, prod.example.com, with:
webhook: ready # on every API-server node
