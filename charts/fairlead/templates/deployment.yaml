{{- if not (include "fairlead.sidecar" .) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "fairlead.metadata" (list . "fairlead") | nindent 2 }}
spec:
  replicas: {{ .Values.deployment.replicas }}
  selector:
    matchLabels:
      {{- include "fairlead.serverSelector" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    {{- include "fairlead.server" . | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "fairlead.metadata" (list . "fairlead") | nindent 2 }}
spec:
  selector:
    {{- include "fairlead.serverSelector" . | nindent 4 }}
  ports:
    - name: https
      port: {{ .Values.ports.webhook }}
      targetPort: https
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "fairlead.metadata" (list . "fairlead") | nindent 2 }}
spec:
  maxUnavailable: 1
  # A broken fairlead must not stop a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "fairlead.serverSelector" . | nindent 6 }}
{{- end }}
