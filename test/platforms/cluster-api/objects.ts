import { indent } from '../kubeadm/files.js'

const object = (apiVersion, kind, name, spec) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: "${name}" }\nspec:\n${indent(spec, 2)}`

const asTemplate = (spec) => `template:\n  spec:\n${indent(spec, 4)}`

export const capiCluster = (kind, { name = 'shop', extra = '' } = {}) =>
  object(
    'cluster.x-k8s.io/v1beta2',
    'Cluster',
    name,
    `infrastructureRef: { kind: ${kind}, name: "${name}" }\ncontrolPlaneRef: { kind: KubeadmControlPlane, name: "${name}" }\n${extra}`,
  )

export const infrastructure = (kind, spec, { name = 'shop', version = 'v1beta2' } = {}) =>
  object(
    `infrastructure.cluster.x-k8s.io/${version}`,
    kind,
    name,
    kind.endsWith('Template') ? asTemplate(spec) : spec,
  )

export const awsCluster = (spec = '', options) =>
  infrastructure('AWSCluster', `region: eu-west-1\n${indent(spec, 0)}`, options)

const CONTROL_PLANE = 'controlplane.cluster.x-k8s.io/v1beta1'
const configSpec = (body) => `kubeadmConfigSpec:\n${indent(body, 2)}`

export const controlPlane = (body = 'format: cloud-config', version = 'v1.30.4', name = 'shop') =>
  object(CONTROL_PLANE, 'KubeadmControlPlane', name, `version: ${version}\n${configSpec(body)}`)

export const controlPlaneTemplate = (body = 'format: cloud-config') =>
  object(CONTROL_PLANE, 'KubeadmControlPlaneTemplate', 'shop', asTemplate(configSpec(body)))

export const clusterClass = (kind, { template = 'shop', ref = 'ref', extra = '' } = {}) =>
  object(
    'cluster.x-k8s.io/v1beta1',
    'ClusterClass',
    'standard',
    `infrastructure: { ${ref}: { kind: ${kind}, name: ${template} } }\ncontrolPlane: { ${ref}: { kind: KubeadmControlPlaneTemplate, name: shop } }\n${indent(extra, 0)}`,
  )

export const fromClass = (topology) =>
  object('cluster.x-k8s.io/v1beta1', 'Cluster', 'shop', `topology: ${topology}`)
