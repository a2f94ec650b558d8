{{- if eq .Values.tls.source "fairlead" }}
# The webhook fills this in. Rendering it empty spares the account the right to create Secrets.
apiVersion: v1
kind: Secret
metadata:
  {{- include "fairlead.metadata" (list . "fairlead-tls") | nindent 2 }}
type: Opaque
{{- else if eq .Values.tls.source "cert-manager" }}
# A CA of its own, so that renewing the leaf does not change what the API server trusts.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "fairlead.metadata" (list . "fairlead-self-signed") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "fairlead.metadata" (list . "fairlead-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: fairlead-ca
  secretName: fairlead-ca
  duration: 87600h
  privateKey:
    algorithm: ECDSA
    # Keeping the key lets the old leaf verify under a renewed CA.
    rotationPolicy: Never
  issuerRef:
    name: fairlead-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "fairlead.metadata" (list . "fairlead-ca") | nindent 2 }}
spec:
  ca:
    secretName: fairlead-ca
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "fairlead.metadata" (list . "fairlead-serving") | nindent 2 }}
spec:
  secretName: fairlead-serving
  duration: 2160h
  dnsNames: [{{ include "fairlead.serviceHost" . }}]
  ipAddresses: [127.0.0.1]
  usages: [digital signature, server auth]
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    name: fairlead-ca
{{- end }}
