import {
  Conflict,
  Refused,
  type Alias,
  type ListedRecord,
  type RecordFacts,
  type Route53,
  type ZoneDetail,
} from '../../src/dns/ports.js'
import { normalizeName } from '../../src/net/dns-name.js'
import { AwsError } from '../aws/error.js'
import { aliasSet, valuesOf, type RecordSet } from '../aws/record-set.js'
import type { Zone } from '../aws/zone.js'
import type { VirtualClock } from './clock.js'

type Listed = ListedRecord & { set: RecordSet }

/** The Route 53 port, straight onto the strict zones. */
export class MemoryRoute53 implements Route53 {
  /** How long a change stays PENDING. */
  pendingFor = 0

  constructor(
    readonly hosted: Zone[],
    readonly clock: VirtualClock,
  ) {}

  zones(): Promise<ZoneDetail[]> {
    return Promise.resolve(this.hosted.map(detailOf))
  }

  zone(id: string): Promise<ZoneDetail | undefined> {
    return Promise.resolve(this.hosted.map(detailOf).find((zone) => zone.id === id))
  }

  records(zoneId: string, name: string): Promise<ListedRecord[]> {
    return Promise.resolve(this.#zone(zoneId).recordsAt(name).map(listed))
  }

  lockedTypes(zoneId: string, name: string): Promise<string[]> {
    const locks = this.#zone(zoneId).locks.filter((lock) => lock.RecordName === name)
    return Promise.resolve(locks.map((lock) => lock.RecordType))
  }

  /** The id of a change is the time at which it is in sync. */
  swap(zoneId: string, remove: readonly ListedRecord[], create: Alias): Promise<string> {
    const deleted = remove.map((record) => (record as Listed).set)
    const created = create.types.map((type) => aliasSet(create.name, type, create.target))
    try {
      this.#zone(zoneId).change([
        ...deleted.map((ResourceRecordSet) => ({ Action: 'DELETE' as const, ResourceRecordSet })),
        ...created.map((ResourceRecordSet) => ({ Action: 'CREATE' as const, ResourceRecordSet })),
      ])
    } catch (error) {
      if (!(error instanceof AwsError)) throw error
      const stale = /Tried to (delete|create) resource record set/.test(error.message)
      return Promise.reject(new (stale ? Conflict : Refused)(error.message))
    }
    return Promise.resolve(String(this.clock.now() + this.pendingFor))
  }

  isInSync(changeId: string): Promise<boolean> {
    return Promise.resolve(this.clock.now() >= Number(changeId))
  }

  #zone(id: string): Zone {
    const zone = this.hosted.find((candidate) => candidate.id === id)
    if (!zone) throw new Refused(`No hosted zone has the id ${id}.`)
    return zone
  }
}

function detailOf({ id, name, vpcs }: Zone): ZoneDetail {
  return { id, name: normalizeName(name), private: vpcs.length > 0, vpcIds: vpcs }
}

function listed(set: RecordSet): Listed {
  const { AliasTarget: alias } = set
  const facts: RecordFacts & { set: RecordSet } = {
    name: normalizeName(set.Name),
    type: set.Type,
    ttl: set.TTL,
    values: valuesOf(set),
    alias: alias && { dnsName: alias.DNSName, zoneId: alias.HostedZoneId },
    hasRoutingPolicy: set.SetIdentifier !== undefined,
    set,
  }
  return facts as Listed
}
