- id: fairlead
  name: fairlead
  description: Fail a commit that would take the Kubernetes control-plane endpoint down
  language: node
  entry: fairlead check
  args: [--base, HEAD]
  # A cluster's verdict depends on files that the commit does not touch, and on those it deletes.
  pass_filenames: false
  always_run: true
