apiVersion: v1
kind: Service
metadata:
  name: orders
  namespace: shop
  annotations:
    dns.alpha.kubernetes.io/internal: api.internal.prod.example.com
spec:
  type: NodePort
  ports:
    - port: 443
