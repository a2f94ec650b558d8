export interface SpecOptions {
  /** The lines under `spec.api`. */
  api?: readonly string[]
  /** More lines under `spec`. */
  spec?: readonly string[]
}

const PUBLIC_NLB = ['loadBalancer:', '  class: Network', '  type: Public']

/** A small kOps Cluster with one master. As it stands, it has no error or warning. */
export function kopsSpec(name: string, { api = PUBLIC_NLB, spec = [] }: SpecOptions = {}): string {
  return [
    'apiVersion: kops.k8s.io/v1alpha2',
    'kind: Cluster',
    'metadata:',
    `  name: ${name}`,
    'spec:',
    '  api:',
    ...api.map((line) => `    ${line}`),
    '  cloudProvider: aws',
    '  kubernetesVersion: 1.30.4',
    '  kubernetesApiAccess: [0.0.0.0/0]',
    '  etcdClusters:',
    '    - name: main',
    '      etcdMembers:',
    '        - { name: a, instanceGroup: control-plane-a }',
    ...spec.map((line) => `  ${line}`),
    '',
  ].join('\n')
}

/** The same with one error, kops/equal-names, on line 17. */
export function equalNamesSpec(name: string): string {
  return kopsSpec(name, { spec: [`masterPublicName: api.internal.${name}`] })
}

/** The same with `useForInternalApi` on line 10: an error only as a change. */
export function flaggedSpec(name: string): string {
  return kopsSpec(name, { api: [...PUBLIC_NLB, '  useForInternalApi: true'] })
}

/** Enough of kOps's CRD for an API server to store a Cluster. */
export const KOPS_CRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.kops.k8s.io
  annotations: { api-approved.kubernetes.io: unapproved }
spec:
  group: kops.k8s.io
  scope: Namespaced
  names: { kind: Cluster, plural: clusters }
  versions:
    - name: v1alpha2
      served: true
      storage: true
      schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }`
