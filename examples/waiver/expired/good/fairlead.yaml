waivers:
  - rule: kops/equal-names
    match: Cluster/prod.example.com
    reason: outside clients are moving to the new name
    until: 2099-03-01
