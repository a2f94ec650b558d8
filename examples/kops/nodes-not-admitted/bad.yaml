apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: prod.example.com
spec:
  api:
    loadBalancer:
      type: Internal
      useForInternalApi: true
  networkCIDR: 172.20.0.0/16
  kubernetesApiAccess:
    - 192.0.2.0/24 # the office
