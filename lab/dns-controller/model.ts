// A model of kOps's dns-controller: https://github.com/kubernetes/kops/tree/master/dns-controller
import { keyOf, wantedRecords, type ModelObjects, type ModelRecordSet } from './claims.js'

export type * from './claims.js'

export interface ModelChange extends ModelRecordSet {
  action: 'UPSERT' | 'DELETE'
}

export interface ModelZone {
  /** dns-controller drops an alias's target, so an alias lists with TTL 0 and no values. */
  list(): Promise<ModelRecordSet[]>
  /** One batch. It rejects if Route 53 refuses it. */
  change(batch: ModelChange[]): Promise<void>
}

/** One instance is one process: a restart is a new instance, with an empty memory. */
export class DnsControllerModel {
  #lastWritten = new Map<string, ModelRecordSet>()

  constructor(readonly zone: ModelZone) {}

  /** It compares with its own last successful write, never with the zone. */
  async tick(objects: ModelObjects): Promise<'idle' | 'written' | 'failed'> {
    const wanted = wantedRecords(objects)
    const changed = [...wanted.values()].filter(
      (set) => this.#lastWritten.get(keyOf(set))?.values.join() !== set.values.join(),
    )
    const unwanted = [...this.#lastWritten.keys()].filter((key) => !wanted.has(key))
    if (changed.length === 0 && unwanted.length === 0) return 'idle'

    try {
      const listed = await this.zone.list()
      const batch: ModelChange[] = [
        ...listed
          .filter((set) => unwanted.includes(keyOf(set)))
          .map((set) => ({ ...set, action: 'DELETE' as const })),
        ...changed.map((set) => ({ ...set, action: 'UPSERT' as const })),
      ]
      if (batch.length > 0) await this.zone.change(batch)
    } catch {
      // The memory stays, so the same changes ride in every later batch.
      return 'failed'
    }
    this.#lastWritten = wanted
    return 'written'
  }
}
