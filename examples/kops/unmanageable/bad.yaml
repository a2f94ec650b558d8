apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: prod.example.com
spec:
  api:
    loadBalancer:
      type: Public
      class: Network
  kubernetesApiAccess: [0.0.0.0/0]
  externalDns:
    provider: external-dns
