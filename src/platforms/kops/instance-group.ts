import { valueOf } from '../../engine/fact.js'
import type { Place } from '../../engine/types.js'
import { normalizeName } from '../../net/dns-name.js'
import type { Field } from '../../syntax/field.js'

export interface InstanceGroup {
  part: 'group'
  at: Place
  name: string
  /** From the label that kOps joins by. */
  cluster?: string
  role: 'control-plane' | 'api-server' | 'other'
  /** Undefined if it is a placeholder. */
  minSize?: number
  subnets: readonly string[]
  externalBalancer: boolean
}

const ROLES = new Map<unknown, InstanceGroup['role']>([
  ['Master', 'control-plane'],
  ['ControlPlane', 'control-plane'],
  ['APIServer', 'api-server'],
])

export function readInstanceGroup(root: Field): InstanceGroup {
  const spec = root.get('spec')
  const name = root.get('metadata', 'name')
  const cluster = root.get('metadata', 'labels', 'kops.k8s.io/cluster').text()
  const role = ROLES.get(spec.get('role').value) ?? 'other'
  const subnets = spec.get('subnets').present ? spec.get('subnets') : spec.get('zones')
  const balancers = spec.get('externalLoadBalancers')
  return {
    part: 'group',
    at: name.at,
    name: name.text() ?? '',
    cluster: cluster && normalizeName(cluster),
    role,
    minSize: valueOf(spec.get('minSize').number(role === 'control-plane' ? 1 : 2)),
    subnets: subnets.items().map((subnet) => subnet.text() ?? ''),
    externalBalancer: balancers.opaque || balancers.items().length > 0,
  }
}
