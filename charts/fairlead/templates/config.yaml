apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "fairlead.metadata" (list . "fairlead-config") | nindent 2 }}
data:
  fairlead.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
