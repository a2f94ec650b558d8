// What the chart's end-to-end tests put into their control plane.
import type { ControlPlane } from '../../lab/control-plane/index.js'
import { until } from '../../lab/until.js'
import { CHART, NAMESPACE } from './render.js'

export const CLAIM = 'dns.alpha.kubernetes.io/internal'
export const API_SERVER = { 'k8s-app': 'kube-apiserver' }

const ADMISSION = '/apis/admissionregistration.k8s.io/v1'
export const GATE = `${ADMISSION}/mutatingwebhookconfigurations/fairlead-gate`
export const REGISTRATIONS = `${ADMISSION}/validatingwebhookconfigurations/fairlead`
export const STATE = `/api/v1/namespaces/${NAMESPACE}/configmaps/fairlead-state`
export const SECRET = `/api/v1/namespaces/${NAMESPACE}/secrets/fairlead-tls`

export const POD_SPEC = { containers: [{ name: 'main', image: 'main' }] }

export function install(plane: ControlPlane, values: object) {
  const args = ['install', 'ours', CHART, '-n', NAMESPACE, '--create-namespace', '-f', '-']
  return plane.helm(args, { input: JSON.stringify(values) })
}

const ANY_FIELDS = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true }

/** Defines a custom resource, and returns once the kind is served. */
export async function define(
  plane: ControlPlane,
  apiVersion,
  kind,
  scope = 'Namespaced',
  openAPIV3Schema = ANY_FIELDS,
) {
  const [group, name] = apiVersion.split('/')
  const plural = `${kind.toLowerCase()}${kind.endsWith('s') ? 'es' : 's'}`
  const versions = [{ name, served: true, storage: true, schema: { openAPIV3Schema } }]
  await plane.admin.create('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
    metadata: {
      name: `${plural}.${group}`,
      annotations: { 'api-approved.kubernetes.io': 'unapproved, a test' },
    },
    spec: { group, scope, names: { kind, plural }, versions },
  })
  const path = `/apis/${apiVersion}${scope === 'Namespaced' ? '/namespaces/default' : ''}/${plural}`
  await until(`${kind} is served`, () => plane.admin.find(path))
  return path
}
