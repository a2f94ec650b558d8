apiVersion: v2
name: fairlead
description: Guards the Kubernetes control-plane endpoint with an admission webhook and a DNS sidecar
type: application
version: 0.1.0
appVersion: 0.1.0
# The registrations use match conditions, which are on by default from 1.28.
kubeVersion: '>=1.28.0-0'
keywords: [kops, admission-webhook, route53, load-balancer]
