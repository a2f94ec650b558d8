apiVersion: v1
kind: Pod
metadata:
  name: kube-apiserver
  namespace: kube-system
  labels:
    k8s-app: kube-apiserver
  annotations:
    dns.alpha.kubernetes.io/internal: api.internal.prod.example.com
spec:
  hostNetwork: true
  containers:
    - name: kube-apiserver
      image: kube-apiserver:v1.30.4
