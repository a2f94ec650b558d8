import type { Account } from '../account.js'
import { AwsError } from '../error.js'
import { listingKey, storedName } from '../record-set.js'
import { REGION } from '../region.js'
import type { Change, Zone } from '../zone.js'
import { changesIn, onTheWire } from './change-batch.js'
import type { Operation } from './operation.js'
import { toXml } from './xml.js'

const ZONES_A_PAGE = 100

export class Route53Api {
  /** How long a change is PENDING. It applies to the changes that are pending now, too. */
  pendingMs = 0
  readonly #account: Account
  readonly #submittedAt = new Map<string, number>()

  constructor(account: Account) {
    this.#account = account
  }

  operation(method: string, { pathname, searchParams: query }: URL, body: string): Operation {
    const [, , kind = '', id = '', part = ''] = pathname.split('/')
    const resource = id ? `arn:aws:route53:::${kind}/${id}` : undefined
    const as = (name: string, reply: () => object): Operation => ({
      action: `route53:${name}`,
      resource,
      run: () => toXml({ [`${name}Response`]: reply() }),
    })

    switch ([method, kind, id && 'ID', part].filter(Boolean).join(' ')) {
      case 'GET hostedzone':
        return as('ListHostedZones', () => this.#listZones(query))
      case 'GET hostedzonesbyname':
        return as('ListHostedZonesByName', () => this.#listZonesByName(query))
      case 'GET hostedzone ID':
        return as('GetHostedZone', () => getZone(this.#zone(id)))
      case 'GET hostedzone ID rrset':
        return as('ListResourceRecordSets', () => listRecords(this.#zone(id), query))
      case 'GET hostedzone ID rrsetprotection':
        return as('ListResourceRecordSetProtections', () => listLocks(this.#zone(id), query))
      case 'GET change ID':
        return as('GetChange', () => this.#getChange(id))
      case 'POST hostedzone ID rrset': {
        const changes = changesIn(body)
        const operation = as('ChangeResourceRecordSets', () => this.#change(id, changes))
        return { ...operation, context: conditionKeysOf(changes) }
      }
      default:
        return as('Unknown', () => {
          throw new AwsError('UnknownOperationException', `${method} ${pathname}`, 404)
        })
    }
  }

  #zone(id: string): Zone {
    const zone = this.#account.zones.find((candidate) => candidate.id === id)
    if (zone) return zone
    throw new AwsError('NoSuchHostedZone', `No hosted zone found with ID: ${id}`, 404)
  }

  #listZones(query: URLSearchParams): object {
    const marker = query.get('marker') ?? ''
    const zones = this.#account.zones.filter(({ id }) => id >= marker)
    const { next, ...page } = pageOfZones(zones, query)
    return { ...page, NextMarker: next?.id }
  }

  #listZonesByName(query: URLSearchParams): object {
    const keyOf = (name: string, id: string) => `${listingKey(storedName(name))} ${id}`
    const name = query.get('dnsname')
    const start = name ? keyOf(name, query.get('hostedzoneid') ?? '') : ''
    const zones = this.#account.zones
      .filter((zone) => keyOf(zone.name, zone.id) >= start)
      .sort((a, b) => (keyOf(a.name, a.id) < keyOf(b.name, b.id) ? -1 : 1))
    const { next, ...page } = pageOfZones(zones, query)
    return { ...page, NextDNSName: next?.name, NextHostedZoneId: next?.id }
  }

  #change(zoneId: string, changes: Change[]): object {
    this.#zone(zoneId).change(changes)
    const id = `C${String(this.#submittedAt.size + 1).padStart(13, '0')}`
    const now = Date.now()
    this.#submittedAt.set(id, now)
    return changeInfo(id, 'PENDING', now)
  }

  #getChange(id: string): object {
    const at = this.#submittedAt.get(id)
    if (at === undefined) throw new AwsError('NoSuchChange', `No change has the ID ${id}`, 404)
    return changeInfo(id, Date.now() >= at + this.pendingMs ? 'INSYNC' : 'PENDING', at)
  }
}

function changeInfo(id: string, Status: string, at: number): object {
  return { ChangeInfo: { Id: `/change/${id}`, Status, SubmittedAt: new Date(at).toISOString() } }
}

function describeZone({ id, name, vpcs }: Zone): object {
  const Config = { PrivateZone: vpcs.length > 0 }
  return { Id: `/hostedzone/${id}`, Name: name, CallerReference: id, Config }
}

function getZone(zone: Zone): object {
  const VPC = zone.vpcs.map((VPCId) => ({ VPCRegion: REGION, VPCId }))
  return { HostedZone: describeZone(zone), VPCs: VPC.length > 0 ? { VPC } : undefined }
}

function pageOfZones(zones: Zone[], query: URLSearchParams) {
  const MaxItems = Math.min(Number(query.get('maxitems') ?? ZONES_A_PAGE), ZONES_A_PAGE)
  const next = zones[MaxItems]
  const HostedZone = zones.slice(0, MaxItems).map(describeZone)
  return { HostedZones: { HostedZone }, IsTruncated: next !== undefined, MaxItems, next }
}

function listRecords(zone: Zone, query: URLSearchParams): object {
  const name = query.get('name')
  const type = query.get('type') ?? undefined
  if (type && !name) throw new AwsError('InvalidInput', 'A start type needs a start name')
  const start = name ? { name, type, identifier: query.get('identifier') ?? undefined } : undefined
  const MaxItems = Number(query.get('maxitems') ?? 300)
  const { sets, next } = zone.list(start, MaxItems)
  return {
    ResourceRecordSets: { ResourceRecordSet: sets.map(onTheWire) },
    IsTruncated: next !== undefined,
    NextRecordName: next?.name,
    NextRecordType: next?.type,
    NextRecordIdentifier: next?.identifier,
    MaxItems,
  }
}

function listLocks(zone: Zone, query: URLSearchParams): object {
  const name = query.get('name')
  const start = name ? listingKey(storedName(name)) : ''
  const locks = zone.locks
    .map((lock) => ({ ...lock, RecordName: storedName(lock.RecordName) }))
    .filter((lock) => listingKey(lock.RecordName) >= start)
    .sort((a, b) => (listingKey(a.RecordName) < listingKey(b.RecordName) ? -1 : 1))
  return { ResourceRecordSetProtections: { ResourceRecordSetProtection: locks } }
}

function conditionKeysOf(changes: Change[]): Record<string, string[]> {
  const sets = changes.map((change) => change.ResourceRecordSet)
  const prefix = 'route53:ChangeResourceRecordSets'
  return {
    [`${prefix}NormalizedRecordNames`]: sets.map((set) => storedName(set.Name).slice(0, -1)),
    [`${prefix}RecordTypes`]: sets.map((set) => set.Type),
    [`${prefix}Actions`]: changes.map((change) => change.Action),
  }
}
