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

const V1ALPHA1: Partial<Record<Moved, Path>> = { access: ['adminAccess'], subnets: ['zones'] }

const V1ALPHA3: Record<Moved, Path> = {
  publicName: ['api', 'publicName'],
  access: ['api', 'access'],
  dnsType: ['networking', 'topology', 'dns'],
  masterTopology: ['networking', 'topology', 'controlPlane'],
  dnsProvider: ['externalDNS', 'provider'],
  networkCidr: ['networking', 'networkCIDR'],
  subnets: ['networking', 'subnets'],
}

export interface Layout {
  version: string
  flag: string
  field(name: Moved): Field
}

export function layoutOf(spec: Field, version: string): Layout {
  const own = version === 'v1alpha3' ? V1ALPHA3 : version === 'v1alpha1' ? V1ALPHA1 : {}
  return {
    version,
    flag: version === 'v1alpha3' ? 'useForInternalAPI' : 'useForInternalApi',
    field(name) {
      const field = spec.get(...(own[name] ?? V1ALPHA2[name]))
      // Before kOps 1.26, v1alpha3 still had most fields where v1alpha2 has them.
      const older = field.present ? field : spec.get(...V1ALPHA2[name])
      return older.present ? older : field
    },
  }
}
