waivers:
  - rule: kops/equal-names
    match: Cluster/prod.example.com
    reason: outside clients are moving to the new name
    until: 2020-03-01
