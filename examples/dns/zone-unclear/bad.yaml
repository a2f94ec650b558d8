# A healthy kOps cluster, prod.example.com, with:
otherZones: # besides the private zone Z1
  - { id: Z2, name: example.com } # public
