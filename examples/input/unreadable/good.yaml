apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: prod.example.com
spec:
  kubernetesVersion: 1.30.4
  cloudProvider: aws
