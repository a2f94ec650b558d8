import { mapFact, unknown, valueOf } from '../../../engine/fact.js'
import { groupBy } from '../../../engine/group.js'
import type { Field } from '../../../syntax/field.js'
import type { Balancer, DnsRecord } from '../model.js'
import { apiListenersAmong, type Candidate } from '../candidate.js'
import { classicCandidates } from './classic.js'
import { groupCandidate, listenerCandidates } from './listener.js'
import { recordsAround } from './records.js'
import type { AwsBalancer, AwsRecord, AwsResource, AwsResources } from './resources.js'

/** Every balancer, with the listeners of it that are the API's. */
export function reduceAws(resources: AwsResources): Balancer[] {
  let allRecords: readonly AwsRecord[] | undefined
  return [...candidatesByBalancer(resources)].map(([balancer, candidates]): Balancer => {
    const { id, at, product, internal, hasSecurityGroups, immutable, replacement } = balancer
    const listeners = apiListenersAmong(candidates, balancer)
    const isShared = listeners.length < candidates.length
    const isFirst = allRecords === undefined
    const records =
      listeners.length > 0 && !balancer.isUnseen
        ? recordsAround((allRecords ??= resources.records()), { balancer, isShared, isFirst })
        : undefined
    const avoided = resources.avoidsHairpin || (balancer.madeByKops && !servesKopsNodes(records))
    return {
      kind: 'balancer',
      id,
      at,
      product,
      listeners,
      internal,
      hasSecurityGroups,
      immutable,
      replacement,
      records,
      survivesRemoval: balancer.survivesRemoval,
      controlPlane: avoided ? { callsItself: 'never' } : undefined,
      dnsNames: namesOn(records),
      remedies: balancer.classic ? resources.remedies.classic : resources.remedies.others,
    }
  })
}

function candidatesByBalancer({ balancers, listeners, groups }: AwsResources) {
  const listenersOf = groupBy(listeners, ({ balancer }) => balancer)
  const found = new Map<AwsBalancer, Candidate[]>()
  for (const balancer of balancers) {
    const own = listenersOf.get(balancer) ?? []
    const candidates = own.flatMap((listener) => listenerCandidates(balancer, listener))
    found.set(
      balancer,
      balancer.classic ? classicCandidates(balancer, balancer.classic) : candidates,
    )
  }
  for (const listener of listenersOf.get(undefined) ?? []) {
    const balancer = declaredElsewhere(listener)
    found.set(balancer, listenerCandidates(balancer, listener))
  }
  const used = new Set(listeners.flatMap((listener) => listener.groups))
  for (const group of groups.filter((each) => !used.has(each))) {
    const balancer = declaredElsewhere(group)
    found.set(balancer, [groupCandidate(balancer, group)])
  }
  return found
}

/** The balancer of a listener or a target group that stands alone. Its protocol tells the type. */
function declaredElsewhere({ id, at, protocol }: AwsResource & { protocol: Field }): AwsBalancer {
  const product = mapFact(protocol.string() ?? unknown(at), (name) =>
    /^http/i.test(name) ? 'aws-application' : 'aws-network',
  )
  return { id, at, labels: [], product, survivesRemoval: true, isUnseen: true }
}

function namesOn(records: readonly DnsRecord[] = []): string[] {
  const own = records.filter(({ target }) => valueOf(target) === 'this balancer')
  return own.flatMap(({ name }) => valueOf(name) ?? [])
}

/** kOps's nodes use the internal name, which is on the balancer only with useForInternalApi. */
function servesKopsNodes(records: readonly DnsRecord[] | undefined): boolean {
  return namesOn(records).some((name) => name.startsWith('api.internal.'))
}
