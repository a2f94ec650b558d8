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
      sslCertificate: arn:aws:acm:eu-west-1:111122223333:certificate/api
  kubernetesApiAccess: [0.0.0.0/0]
