import type { Change, ResourceRecordSet } from '@aws-sdk/client-route-53'
import { normalizeName } from '../../net/dns-name.js'
import type { Alias, ListedRecord, RecordFacts } from '../ports.js'

/** Route 53 keeps adding routing policies, so any other field is taken for one. */
const SIMPLE = ['Name', 'Type', 'TTL', 'ResourceRecords', 'AliasTarget', 'HealthCheckId']

const asListed = new WeakMap<RecordFacts, ResourceRecordSet>()

export function listedRecord(set: ResourceRecordSet): ListedRecord {
  const { AliasTarget: alias } = set
  const facts: RecordFacts = {
    name: normalizeName(set.Name ?? ''),
    type: set.Type ?? '',
    ttl: set.TTL,
    values: (set.ResourceRecords ?? []).flatMap(({ Value }) => Value ?? []),
    alias: alias && { dnsName: alias.DNSName ?? '', zoneId: alias.HostedZoneId ?? '' },
    hasRoutingPolicy: Object.entries(set).some(
      ([field, value]) => value !== undefined && value !== false && !SIMPLE.includes(field),
    ),
  }
  asListed.set(facts, set)
  return facts as ListedRecord
}

/** DELETE exactly as listed, then CREATE: Route 53 refuses it all if anything has changed. */
export function swapChanges(remove: readonly ListedRecord[], create: Alias): Change[] {
  const AliasTarget = {
    DNSName: create.target.dnsName,
    HostedZoneId: create.target.zoneId,
    EvaluateTargetHealth: false,
  }
  return [
    ...remove.map((record): Change => {
      const set = asListed.get(record)
      if (!set) throw new TypeError(`The ${record.type} set of ${record.name} was never listed`)
      return { Action: 'DELETE', ResourceRecordSet: set }
    }),
    ...create.types.map((Type): Change => ({
      Action: 'CREATE',
      ResourceRecordSet: { Name: create.name, Type, AliasTarget },
    })),
  ]
}
