apiVersion: v1
kind: Pod
metadata:
  name: konnectivity-agent-5c6d7f8b9-x7k2p
  namespace: kube-system
  creationTimestamp: '2025-11-03T08:00:00Z'
status:
  phase: Pending
