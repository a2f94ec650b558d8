import {
  ClassicBalancer,
  NetworkBalancer,
  TargetGroup,
  type Balancer,
  type BalancerOptions,
} from './balancers.js'
import { AwsError } from './error.js'
import { storedName, valuesOf } from './record-set.js'
import { Zone, type Change } from './zone.js'

export interface IngressRule {
  /** `-1` is every protocol and port. */
  protocol: string
  ports?: [from: number, to: number]
  cidrs?: readonly string[]
  groups?: readonly string[]
  prefixLists?: readonly string[]
}

export type CommitWatcher = (zone: Zone, changes: readonly Change[]) => void

/** The part of one AWS account and region that bears on the API's name. */
export class Account {
  readonly zones: Zone[] = []
  readonly balancers: Balancer[] = []
  readonly targetGroups: TargetGroup[] = []
  readonly securityGroups = new Map<string, IngressRule[]>()
  readonly #watchers: CommitWatcher[] = []
  #serial = 0

  /** A zone with VPCs is private. */
  addZone(name: string, vpcs: readonly string[] = []): Zone {
    const zone = new Zone(name, `Z${String(++this.#serial).padStart(13, '0')}`, vpcs)
    const shared = this.zones
      .filter((other) => other.name === zone.name)
      .flatMap((other) => other.vpcs)
      .find((vpc) => vpcs.includes(vpc))
    if (shared) {
      throw new AwsError('ConflictingDomainExists', `${shared} already has a zone ${zone.name}`)
    }
    zone.onCommit((changes) => {
      for (const watcher of this.#watchers) watcher(zone, changes)
    })
    this.zones.push(zone)
    return zone
  }

  /** The watcher runs after every batch that commits in any zone, whoever sent it. */
  onCommit(watcher: CommitWatcher): void {
    this.#watchers.push(watcher)
  }

  addNetworkBalancer(options: BalancerOptions): NetworkBalancer {
    const balancer = new NetworkBalancer(options, ++this.#serial)
    this.balancers.push(balancer)
    return balancer
  }

  addClassicBalancer(options: BalancerOptions): ClassicBalancer {
    const balancer = new ClassicBalancer(options, ++this.#serial)
    this.balancers.push(balancer)
    return balancer
  }

  addTargetGroup(name: string, targetType?: 'instance' | 'ip'): TargetGroup {
    const group = new TargetGroup(name, ++this.#serial, targetType)
    this.targetGroups.push(group)
    return group
  }

  /** An alias to it stays, and dangles. */
  deleteBalancer(balancer: Balancer): void {
    if (balancer.class === 'network' && balancer.deletionProtection) {
      throw new AwsError('OperationNotPermitted', `${balancer.arn} has deletion protection on`)
    }
    this.balancers.splice(this.balancers.indexOf(balancer), 1)
    for (const group of this.targetGroups) {
      if (group.balancer === balancer) group.balancer = undefined
    }
  }

  /** What a resolver in the VPC answers. No address means that the name does not resolve. */
  resolve(name: string, type: 'A' | 'AAAA' = 'A', vpc = 'vpc-1', hops = 8): string[] {
    const wanted = storedName(name)
    const balancer = this.balancers.find(
      ({ dnsName }) => storedName(dnsName) === wanted.replace(/^dualstack\./, ''),
    )
    if (balancer) return balancer.addresses.filter((a) => a.includes(':') === (type === 'AAAA'))
    if (hops === 0) return []

    return (this.#zoneOf(wanted, vpc)?.recordsAt(wanted) ?? []).flatMap((set) => {
      if (set.Type !== type && set.Type !== 'CNAME') return []
      const next = set.AliasTarget?.DNSName ?? (set.Type === 'CNAME' ? valuesOf(set)[0] : undefined)
      return next === undefined ? valuesOf(set) : this.resolve(next, type, vpc, hops - 1)
    })
  }

  /** The most specific private zone wins, and there is no falling back to a public one. */
  #zoneOf(name: string, vpc: string): Zone | undefined {
    const zones = this.zones
      .filter((zone) => zone.holds(name))
      .sort((a, b) => b.name.length - a.name.length)
    return zones.find(({ vpcs }) => vpcs.includes(vpc)) ?? zones.find(({ vpcs }) => !vpcs.length)
  }
}
