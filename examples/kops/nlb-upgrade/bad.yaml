apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: prod.example.com
spec:
  kubernetesVersion: 1.29.2
  api:
    loadBalancer:
      type: Public
      class: Network
  topology:
    dns:
      type: None
