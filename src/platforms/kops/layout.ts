import type { Path } from '../../engine/types.js'
import type { Field } from '../../syntax/field.js'

/** The fields under `spec` that moved between apiVersions, as v1alpha2 has them. */
const V1ALPHA2 = {
  publicName: ['masterPublicName'],
  access: ['kubernetesApiAccess'],
  dnsType: ['topology', 'dns', 'type'],
  masterTopology: ['topology', 'masters'],
  dnsProvider: ['externalDns', 'provider'],
  networkCidr: ['networkCIDR'],
  subnets: ['subnets'],
} satisfies Record<string, Path>

type Moved = keyof typeof V1ALPHA2
type Paths = Record<Moved, Path>

const V1ALPHA1: Paths = { ...V1ALPHA2, access: ['adminAccess'], subnets: ['zones'] }

/** Up to kOps 1.25. */
const EARLY_V1ALPHA3: Paths = { ...V1ALPHA2, access: ['kubernetesAPIAccess'] }

const V1ALPHA3: Paths = {
  publicName: ['api', 'publicName'],
  access: ['api', 'access'],
  dnsType: ['networking', 'topology', 'dns'],
  masterTopology: ['networking', 'topology', 'controlPlane'],
  dnsProvider: ['externalDNS', 'provider'],
  networkCidr: ['networking', 'networkCIDR'],
  subnets: ['networking', 'subnets'],
}

const LAYOUTS = new Map<string, [Paths, ...Paths[]]>([
  ['v1alpha1', [V1ALPHA1, V1ALPHA2]],
  ['v1alpha3', [V1ALPHA3, EARLY_V1ALPHA3, V1ALPHA2]],
])

export interface Layout {
  version: string
  flag: string
  /** Where it is written, or else where this apiVersion expects it. */
  field(name: Moved): Field
}

export function layoutOf(spec: Field, version: string): Layout {
  const layouts = LAYOUTS.get(version) ?? [V1ALPHA2]
  return {
    version,
    flag: version === 'v1alpha3' ? 'useForInternalAPI' : 'useForInternalApi',
    field(name) {
      const fields = layouts.map((paths) => spec.get(...paths[name]))
      return fields.find(({ present }) => present) ?? spec.get(...layouts[0][name])
    },
  }
}
