{{- if include "fairlead.sidecar" . }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "fairlead.metadata" (list . "fairlead") | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "fairlead.serverSelector" . | nindent 6 }}
  # One node at a time, so that a bad image stops at the first. Host ports rule out a surge.
  minReadySeconds: 10
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 1
  template:
    {{- include "fairlead.server" . | nindent 4 }}
{{- end }}
