import { folderOf } from './folders.js'
import { groupBy } from './group.js'
import type { Subject } from './types.js'

export interface Pairing {
  /** The earlier version of each subject that has one. */
  earlier: Map<Subject, Subject>
  /** Earlier subjects that no subject of today can be. */
  gone: Subject[]
}

const identity = ({ kind, id }: Subject): string => `${kind} ${id}`

/** Subjects with one id pair by file, then by folder, then by file name, then as the last two. */
const TIE_BREAKS: readonly ((subject: Subject) => string)[] = [
  ({ at }) => at.origin,
  ({ at }) => folderOf(at),
  ({ at }) => at.origin.slice(at.origin.lastIndexOf('/') + 1),
  () => '',
]

/** Pairs by subject, so a moved file is no change. What stays ambiguous is left unpaired. */
export function pair(before: readonly Subject[], after: readonly Subject[]): Pairing {
  const earlier = new Map<Subject, Subject>()
  const old = new Set(before)
  const unpaired = new Set(after)
  for (const [round, tieBreak] of TIE_BREAKS.entries()) {
    const keyOf = (subject: Subject): string => `${identity(subject)}\n${tieBreak(subject)}`
    const candidates = groupBy(old, keyOf)
    for (const [key, twins] of groupBy(unpaired, keyOf)) {
      const olds = candidates.get(key) ?? []
      // Within one file, twins pair in order.
      if (round > 0 && (olds.length > 1 || twins.length > 1)) continue
      twins.forEach((subject, index) => {
        const partner = olds[index]
        if (!partner) return
        earlier.set(subject, partner)
        old.delete(partner)
        unpaired.delete(subject)
      })
    }
  }
  const ambiguous = new Set([...unpaired].map(identity))
  return { earlier, gone: [...old].filter((subject) => !ambiguous.has(identity(subject))) }
}
