// What can be done for each name, now that the rules have spoken.
import type { Finding } from '../../engine/types.js'
import { isHeld, type NameView, type Observed } from '../observed.js'
import { aliasFor, isAlready } from '../record.js'
import { isHard } from '../rules/index.js'
import type { Step } from '../steps.js'
import { aimOf, isVoluntary, type Aim } from './aim.js'

export interface Course extends NameView, Aim {
  held: boolean
  /** Nothing stands in the way of what it needs. */
  clear: boolean
}

export function courseOf(view: NameView, seen: Observed, blockers: readonly Finding[]): Course {
  const aim = aimOf(view, seen)
  const own = blockers.filter(({ dnsNames }) => dnsNames?.includes(view.name))
  // A name that this pause is for has passed pre-flight, and the pause itself unsettles the cluster.
  const begun = aim.need === 'take' && isBegun(view.name, seen)
  const passes =
    isVoluntary(aim.need) && !begun
      ? view.evidence !== undefined && own.length === 0
      : !own.some(({ rule }) => isHard(rule))
  const clear = passes && !seen.memory.unwritable.includes(`record ${view.name}`)
  return { ...view, ...aim, held: isHeld(view, seen), clear }
}

export function isBegun(name: string, { cluster, state }: Observed): boolean {
  return cluster?.pause !== undefined && state.owed.includes(name)
}

const WHY = { take: 'take', repair: 'repair', redirect: 'move', follow: 'move' } as const

/** The write that the name needs, if any. */
export function pointAlias({ name, zoneChoice, record, balancer, need }: Course): Step[] {
  if (need === 'nothing' || !zoneChoice.zone || !record || !balancer) return []
  const create = aliasFor(name, record, balancer)
  if (isAlready(record, create)) return []
  const zoneId = zoneChoice.zone.id
  return [{ do: 'point-alias', why: WHY[need], zoneId, remove: record.sets, create }]
}
