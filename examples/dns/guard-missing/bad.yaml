# A healthy kOps cluster, prod.example.com, with:
webhook: down # fairlead's pods are not running
