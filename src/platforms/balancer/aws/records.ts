import { known, mapFact, unknown, valueOf } from '../../../engine/fact.js'
import { covers } from '../../../net/address.js'
import { normalizeName } from '../../../net/dns-name.js'
import type { DnsRecord } from '../model.js'
import type { AwsBalancer, AwsRecord } from './resources.js'

const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16']

const ONLY_THE_API =
  /^(api[._-]int(ernal)?\b|(k8s|kube|kubernetes|control.?plane)(\.|$)|[\w-]*(apiserver|(kube|kubernetes|k8s)[-_]?api)(?![\w-]*\d(\.|$)))/
const MAYBE_THE_API = /^api(\.|$)/
const CONTROL_PLANE_NODE = /master|control|apiserver|(^|[^a-z])cp([^a-z]|$)/i

export interface Standing {
  balancer: AwsBalancer
  /** It has listeners besides the API's, so not every name on it is the API's. */
  isShared: boolean
  /** Records that bypass every balancer are told once, with the first. */
  isFirst: boolean
}

/** Where each record points, as seen from one of the API's balancers. */
export function recordsAround(records: readonly AwsRecord[], standing: Standing): DnsRecord[] {
  return records.map((record) => {
    const { id, at } = record
    const name = mapFact(record.name.string() ?? unknown(at), normalizeName)
    return { id, at, name, target: targetOf(record, standing) }
  })
}

function targetOf(
  record: AwsRecord,
  { balancer, isShared, isFirst }: Standing,
): DnsRecord['target'] {
  const type = valueOf(record.type.string())
  // With a variable in the name, the resource's own name is the better clue.
  const name = normalizeName(record.name.text() ?? '').replace(/\$\{[^}]*\}/g, 'x')
  const clues = record.name.opaque ? [name, record.id.replace(/.*\./, '').toLowerCase()] : [name]
  const isNamed = (pattern: RegExp): boolean => clues.some((clue) => pattern.test(clue))

  if (record.balancer === balancer.id && type !== 'AAAA') {
    const isApis =
      !isShared || balancer.madeByKops === true || isNamed(ONLY_THE_API) || isNamed(MAYBE_THE_API)
    if (isApis) return known('this balancer', record.at)
  }
  if (isFirst && (type === 'A' || type === 'AAAA') && !record.balancer && !record.isDeliberate) {
    const listsNodes = record.instances.length > 0 || listsPrivateAddresses(record, balancer)
    const listsControlPlane = record.instances.some((id) => CONTROL_PLANE_NODE.test(id))
    if (isNamed(ONLY_THE_API) ? listsNodes : isNamed(MAYBE_THE_API) && listsControlPlane) {
      return known('instances', record.values.at)
    }
  }
  return known('elsewhere', record.at)
}

/** One address may be a virtual one. Several, that are not the balancer's own, are nodes. */
function listsPrivateAddresses(
  { values }: AwsRecord,
  { hasStaticAddresses }: AwsBalancer,
): boolean {
  const addresses = values.items().map((item) => item.text() ?? '')
  if (hasStaticAddresses || addresses.length < 2) return false
  return addresses.every((address) => covers(PRIVATE_RANGES, address))
}
