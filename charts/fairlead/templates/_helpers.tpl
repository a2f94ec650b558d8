{{/*
A cluster has one fairlead, so no object's name holds the release's. The names that the code also
knows are in src/kube/names.ts.
*/}}

{{- define "fairlead.mode" -}}
{{ .Values.mode | default "audit" }}
{{- end -}}

{{/* Empty, and so false, without the sidecar. */}}
{{- define "fairlead.sidecar" -}}
{{- if not (has .Values.cluster (list "" "none")) }}true{{ end -}}
{{- end -}}

{{/* The names that the sidecar holds, as a JSON list. */}}
{{- define "fairlead.heldNames" -}}
{{- if include "fairlead.sidecar" . -}}
{{ .Values.dns.names | default (list (printf "api.internal.%s" .Values.cluster)) | toJson }}
{{- else -}}
[]
{{- end -}}
{{- end -}}

{{/* Empty, and so false, where Kubernetes has no ValidatingAdmissionPolicy. */}}
{{- define "fairlead.confined" -}}
{{- if semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version }}true{{ end -}}
{{- end -}}

{{- define "fairlead.serviceHost" -}}
fairlead.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "fairlead.labels" -}}
app.kubernetes.io/name: fairlead
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end -}}

{{- define "fairlead.serverSelector" -}}
app.kubernetes.io/name: fairlead
app.kubernetes.io/component: server
{{- end -}}

{{/* The metadata of an object that has no namespace. Takes (list $ NAME). */}}
{{- define "fairlead.clusterMetadata" -}}
name: {{ index . 1 }}
labels:
  {{- include "fairlead.labels" (first .) | nindent 2 }}
{{- end -}}

{{/* The metadata of an object in the release's namespace. Takes (list $ NAME). */}}
{{- define "fairlead.metadata" -}}
namespace: {{ (first .).Release.Namespace | quote }}
{{ include "fairlead.clusterMetadata" . }}
{{- end -}}
