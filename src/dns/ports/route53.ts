export interface Zone {
  /** Without `/hostedzone/`. */
  id: string
  /** Normalised. */
  name: string
  private: boolean
}

export interface ZoneDetail extends Zone {
  vpcIds: readonly string[]
}

export interface AliasTarget {
  dnsName: string
  /** The balancer's canonical hosted zone, not the zone that holds the record. */
  zoneId: string
}

/** What the controller reads of a record set. */
export interface RecordFacts {
  /** Normalised. */
  name: string
  type: string
  ttl?: number
  /** Empty for an alias. */
  values: readonly string[]
  /** As listed, with any `dualstack.` and final dot. */
  alias?: AliasTarget
  /** The set has a SetIdentifier, a traffic policy, or a field that we do not know. */
  hasRoutingPolicy: boolean
}

declare const listed: unique symbol

/**
 * Only a Route 53 adapter makes one, and it can repeat the set exactly in a DELETE. So addresses
 * can be deleted but never written.
 */
export interface ListedRecord extends RecordFacts {
  readonly [listed]: true
}

/** All that can be created. It is written with `EvaluateTargetHealth: false`, as kOps does. */
export interface Alias {
  name: string
  types: readonly ['A'] | readonly ['A', 'AAAA']
  target: AliasTarget
}

export interface Route53 {
  /** Every hosted zone of the account. */
  zones(): Promise<Zone[]>
  zone(id: string): Promise<ZoneDetail | undefined>
  /** The sets of every type with exactly this name: one call, whatever the zone's size. */
  records(zoneId: string, name: string): Promise<ListedRecord[]>
  /** The record types of this name that a protection locks. */
  lockedTypes(zoneId: string, name: string): Promise<string[]>
  /**
   * One batch: each DELETE exactly as listed, then each CREATE. Returns the change's id. Fails with
   * Conflict if a set differs, is missing or already exists, and with Refused if it is locked.
   */
  swap(zoneId: string, remove: readonly ListedRecord[], create: Alias): Promise<string>
  /** A change that Route 53 no longer knows is in sync. */
  isInSync(changeId: string): Promise<boolean>
}
