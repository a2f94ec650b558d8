apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: prod.example.com
spec:
  api:
    loadBalancer:
      type: Public
      class: Network
      useForInternalApi: true
  kubernetesApiAccess: [0.0.0.0/0]
  subnets:
    - { name: a, zone: eu-west-1a }
    - { name: b, zone: eu-west-1b }
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: control-plane
  labels: { kops.k8s.io/cluster: prod.example.com }
spec:
  role: Master
  subnets: [a, b]
