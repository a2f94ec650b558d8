// What a balancer's facts mean.
import { normalizeName } from '../net/dns-name.js'
import type { BalancerSummary, Listener, Node, Tags, Target } from './ports.js'

/** One of the cluster's own. */
export interface Balancer extends BalancerSummary {
  revision: number
  /** It has kOps's tags, so kOps may replace it, and then prune it. */
  tagged: boolean
  /** The alias may move to it. One that is not can only be left. */
  eligible: boolean
  listeners: readonly Listener[]
}

/** The bastion's balancer shares the cluster's tag, so the Name tag must match too. */
export function isTaggedFor(cluster: string, tags: Tags): boolean {
  return (
    normalizeName(tags.KubernetesCluster ?? '') === cluster &&
    normalizeName(tags.Name ?? '') === `api.${cluster}`
  )
}

/** Undefined if it is not a number: kOps ignores such a balancer. */
export function revisionOf(tags: Tags): number | undefined {
  const revision = tags['kops.k8s.io/revision'] ?? '0'
  return /^\d+$/.test(revision) ? Number(revision) : undefined
}

/** Sorts the newest first: Network before Classic, then the higher revision. */
export function byRank(a: Balancer, b: Balancer): number {
  return Number(b.class === 'network') - Number(a.class === 'network') || b.revision - a.revision
}

export function outranks(a: Balancer, b: Balancer): boolean {
  return byRank(a, b) < 0
}

/** The form in which balancers' names are compared: the prefix does not change the balancer. */
export function hostOf(dnsName: string): string {
  return normalizeName(dnsName).replace(/^dualstack\./, '')
}

/** kOps serves the API on 443, and most others on 6443. */
export function apiListener({ listeners }: Balancer): Listener | undefined {
  return listeners.find(({ port }) => port === 443) ?? listeners.find(({ port }) => port === 6443)
}

export function apiTargets(balancer: Balancer): readonly Target[] {
  return apiListener(balancer)?.targets ?? []
}

/** An impaired balancer still routes traffic; it only cannot scale. */
export function isActive({ state }: Balancer): boolean {
  return state === 'active' || state === 'active_impaired'
}

export function healthyTargets(balancer: Balancer): number {
  return isActive(balancer) ? apiTargets(balancer).filter(({ healthy }) => healthy).length : 0
}

export function isNode({ id }: Target, node: Node): boolean {
  return id === node.instanceId || node.internalAddresses.includes(id)
}
