import { dedent } from '../test-rule.js'

const indent = (text) => dedent(text).replace(/^(?=.)/gm, '  ')

/** A kOps Cluster, named prod.example.com unless told otherwise. */
export function prod(spec, { name = 'prod.example.com', version = 'kops.k8s.io/v1alpha2' } = {}) {
  return `apiVersion: ${version}\nkind: Cluster\nmetadata:\n  name: ${name}\nspec:\n${indent(spec)}\n`
}

export const v1alpha3 = (spec) => prod(spec, { version: 'kops.k8s.io/v1alpha3' })

/** An InstanceGroup, to append to a Cluster or to keep in a file of its own. */
export function group(name, spec, cluster = 'prod.example.com') {
  return `---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata: { name: ${name}, labels: { kops.k8s.io/cluster: ${cluster} } }
spec: { ${spec} }
`
}

export const masters = (count) => group('masters', `role: Master, minSize: ${count}, subnets: [a]`)

/** The settings that an entry in fairlead.yaml gives. */
export function configured(entry, cluster = 'prod.example.com') {
  return { clusters: new Map([[cluster, { managed: [], ...entry }]]) }
}

export const MANAGED = configured({ managed: ['api.internal.prod.example.com'] })
