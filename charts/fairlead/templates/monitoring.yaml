{{- define "fairlead.monitoringMetadata" -}}
namespace: {{ .Release.Namespace | quote }}
name: fairlead
labels:
  {{- merge (dict) .Values.monitoring.labels (include "fairlead.labels" . | fromYaml) | toYaml | nindent 2 }}
{{- end -}}

{{- if .Values.monitoring.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "fairlead.monitoringMetadata" . | nindent 2 }}
spec:
  # The alerts select job="fairlead".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "fairlead.serverSelector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: webhook-metrics
    {{- if include "fairlead.sidecar" . }}
    - port: dns-metrics
    {{- end }}
{{- end }}

{{- if .Values.monitoring.alerts }}
{{- $files := list "webhook" }}
{{- if include "fairlead.sidecar" . }}{{ $files = append $files "dns" }}{{ end }}
{{- if .Values.audit.enabled }}{{ $files = append $files "audit" }}{{ end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "fairlead.monitoringMetadata" . | nindent 2 }}
spec:
  groups:
    {{- range $files }}
    {{- (printf "alerts/%s.yaml" . | $.Files.Get | fromYaml).groups | toYaml | nindent 4 }}
    {{- end }}
{{- end }}
