import { AwsError } from './error.js'
import {
  checkShape,
  faultIn,
  label,
  listingKey,
  policyOf,
  sameContents,
  stored,
  storedName,
  valuesOf,
  type RecordSet,
} from './record-set.js'

export interface Change {
  Action: 'CREATE' | 'DELETE' | 'UPSERT'
  ResourceRecordSet: RecordSet
}

export interface Cursor {
  name: string
  type?: string
  identifier?: string
}

export interface Lock {
  RecordName: string
  RecordType: string
  Comment?: string
}

const PAGE = 300
const MOST_VALUES = 1000

/** One hosted zone, as strict about a change as Route 53 is documented to be. */
export class Zone {
  readonly name: string
  readonly locks: Lock[] = []
  readonly #sets = new Map<string, readonly RecordSet[]>()
  readonly #watchers: ((changes: readonly Change[]) => void)[] = []
  /** The names in listing order. Dropped when one comes or goes, and sorted again on demand. */
  #listing: { key: string; name: string }[] | undefined

  /** A zone with VPCs is private. */
  constructor(
    name: string,
    readonly id = 'Z0000000000001',
    readonly vpcs: readonly string[] = [],
  ) {
    this.name = storedName(name)
    const server = 'ns-1.awsdns-00.com.'
    const soa = `${server} awsdns-hostmaster.amazon.com. 1 7200 900 1209600 86400`
    this.#sets.set(this.name, [
      { Name: this.name, Type: 'NS', TTL: 172800, ResourceRecords: [{ Value: server }] },
      { Name: this.name, Type: 'SOA', TTL: 900, ResourceRecords: [{ Value: soa }] },
    ])
  }

  holds(name: string): boolean {
    return `.${storedName(name)}`.endsWith(`.${this.name}`)
  }

  recordsAt(name: string): readonly RecordSet[] {
    return this.#sets.get(storedName(name)) ?? []
  }

  /** The watcher runs after every batch that commits, before its sender hears of it. */
  onCommit(watcher: (changes: readonly Change[]) => void): void {
    this.#watchers.push(watcher)
  }

  upsert(...sets: RecordSet[]): void {
    this.change(sets.map((ResourceRecordSet) => ({ Action: 'UPSERT', ResourceRecordSet })))
  }

  /** Deletes whatever the name holds. */
  remove(name: string): void {
    const sets = this.recordsAt(name)
    this.change(sets.map((ResourceRecordSet) => ({ Action: 'DELETE', ResourceRecordSet })))
  }

  /** Applies the whole batch in order, or throws and applies none of it. */
  change(batch: readonly Change[]): void {
    checkBatch(batch)
    const changes = batch.map(({ Action, ResourceRecordSet }) => ({
      Action,
      ResourceRecordSet: stored(ResourceRecordSet),
    }))
    const draft = new Map<string, readonly RecordSet[]>()
    for (const change of changes) {
      const { Name } = change.ResourceRecordSet
      draft.set(Name, this.#applied(change, draft.get(Name) ?? this.#sets.get(Name) ?? []))
    }
    for (const [name, sets] of draft) {
      if (sets.length === 0 || !this.#sets.has(name)) this.#listing = undefined
      if (sets.length === 0) this.#sets.delete(name)
      else this.#sets.set(name, sets)
    }
    for (const watcher of this.#watchers) watcher(changes)
  }

  /** One page. The start is a cursor and no filter: what follows the name is listed too. */
  list(start?: Cursor, most = PAGE): { sets: RecordSet[]; next?: Cursor } {
    this.#listing ??= [...this.#sets.keys()]
      .map((name) => ({ key: listingKey(name), name }))
      .sort((a, b) => (a.key < b.key ? -1 : 1))
    const startKey = start ? listingKey(storedName(start.name)) : ''
    const startWithin = keyWithinName({ Type: start?.type ?? '', SetIdentifier: start?.identifier })
    const sets: RecordSet[] = []
    for (const { key, name } of this.#listing) {
      if (key < startKey) continue
      for (const set of this.#sets.get(name) ?? []) {
        if (key === startKey && keyWithinName(set) < startWithin) continue
        if (sets.length === Math.min(most, PAGE)) {
          return { sets, next: { name, type: set.Type, identifier: set.SetIdentifier } }
        }
        sets.push(set)
      }
    }
    return { sets }
  }

  #applied({ Action, ResourceRecordSet: set }: Change, sets: readonly RecordSet[]) {
    if (!this.holds(set.Name)) {
      refuse(`RRSet with DNS name ${set.Name} is not permitted in zone ${this.name}`)
    }
    const current = sets.find((other) => keyWithinName(other) === keyWithinName(set))
    const others = sets.filter((other) => other !== current)
    const unchanged = current !== undefined && sameContents(current, set)
    if (Action === 'UPSERT' && unchanged) return sets
    this.#checkLock(set)

    if (Action === 'DELETE') {
      const tried = `Tried to delete resource record set ${label(set)}`
      if (!current) refuse(`${tried} but it was not found`)
      if (!unchanged) refuse(`${tried} but the values provided do not match the current values`)
      return others
    }
    if (Action === 'CREATE' && current) {
      refuse(`Tried to create resource record set ${label(set)} but it already exists`)
    }
    const fault = faultIn(set, this.id) ?? conflictBetween(set, others)
    if (fault !== undefined) refuse(fault)
    return [...others, set].sort((a, b) => (keyWithinName(a) < keyWithinName(b) ? -1 : 1))
  }

  #checkLock(set: RecordSet): void {
    const lock = this.locks.find(
      ({ RecordName, RecordType }) =>
        storedName(RecordName) === set.Name && RecordType === set.Type,
    )
    if (lock) refuse(`${label(set)} is protected and cannot be changed. ${lock.Comment ?? ''}`)
  }
}

function keyWithinName({ Type, SetIdentifier }: Pick<RecordSet, 'Type' | 'SetIdentifier'>) {
  return `${Type} ${SetIdentifier ?? ''}`
}

function checkBatch(batch: readonly Change[]): void {
  if (batch.length === 0) throw new AwsError('InvalidInput', 'A batch needs at least one change')
  let values = 0
  for (const { Action, ResourceRecordSet: set } of batch) {
    checkShape(set)
    values += valuesOf(set).length * (Action === 'UPSERT' ? 2 : 1)
  }
  if (values > MOST_VALUES) refuse(`Number of records limit of ${MOST_VALUES} exceeded.`)
}

function conflictBetween(set: RecordSet, others: readonly RecordSet[]): string | undefined {
  const rival = others.find((other) =>
    other.Type === set.Type
      ? policyOf(other) !== policyOf(set)
      : other.Type === 'CNAME' || set.Type === 'CNAME',
  )
  return (
    rival &&
    `RRSet ${label(set)} is not permitted because it conflicts with the ${policyOf(rival)} RRSet ${label(rival)}`
  )
}

function refuse(cause: string): never {
  throw new AwsError('InvalidChangeBatch', `[${cause}]`)
}
