import { valueOf } from '../../engine/fact.js'
import { groupBy } from '../../engine/group.js'
import type { ApiBalancer, KopsCluster, Subnet } from './cluster.js'

/** The subnets that a balancer surely has before a change, and surely lacks after it. */
export function lostSubnets(
  [before, old]: [KopsCluster, ApiBalancer],
  [after, now]: [KopsCluster, ApiBalancer],
): readonly string[] {
  const kept = possibleSubnets(after, now)
  return kept.length > 0 ? sureSubnets(before, old).filter((name) => !kept.includes(name)) : []
}

function sureSubnets(cluster: KopsCluster, balancer: ApiBalancer): readonly string[] {
  if (balancer.subnets) return valueOf(balancer.subnets) ?? []
  // A Classic balancer follows the cluster's subnets in place.
  if (!cluster.onAws || valueOf(balancer.class) !== 'Network') return []
  return choices(cluster, balancer).flatMap((names) => (names.length === 1 ? names : []))
}

/** Empty if that cannot be told. */
function possibleSubnets(cluster: KopsCluster, balancer: ApiBalancer): readonly string[] {
  return balancer.subnets ? (valueOf(balancer.subnets) ?? []) : choices(cluster, balancer).flat()
}

const TYPE_SCORES = new Map([
  ['Utility', 3],
  ['DualStack', 2],
])

/**
 * Where it is not told, kOps takes one subnet in each zone: by type, then a master's, then by name.
 * Without the masters' groups, any of a zone's may be the one.
 */
function choices({ subnets, masterSubnets }: KopsCluster, balancer: ApiBalancer): string[][] {
  if (!balancer.type.known || subnets.some(({ type }) => !type)) return []
  const fits = balancer.type.value === 'Internal' ? ['Private', 'DualStack'] : ['Public', 'Utility']
  const score = ({ name, type = '' }: Subnet): number =>
    (TYPE_SCORES.get(type) ?? 0) + Number(masterSubnets.includes(name))
  const ranked = subnets
    .filter(({ type = '' }) => fits.includes(type))
    .sort((a, b) => score(b) - score(a) || (a.name < b.name ? -1 : 1))
  return [...groupBy(ranked, ({ zone }) => zone).values()].map((rivals) =>
    (masterSubnets.length > 0 ? rivals.slice(0, 1) : rivals).map(({ name }) => name),
  )
}
