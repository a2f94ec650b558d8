apiVersion: apps/v1
kind: Deployment
metadata:
  name: konnectivity-agent
  namespace: kube-system
spec:
  replicas: 2
status:
  readyReplicas: 0
