// The note that a cycle leaves on dns-controller's Deployment: `<former count>/<cycle id>`.
import { PAUSED_ANNOTATION } from '../kube/names.js'
import type { Deployment } from './ports.js'

/** A cycle that takes can turn into one that returns the names, but never the reverse. */
export type Direction = 'take' | 'return'

export interface Pause {
  formerReplicas: number
  cycle: string
  /** Both are absent if the id is not one of ours. */
  direction?: Direction
  since?: number
}

/**
 * The id tells any later leader which way the cycle runs and when its deadline is. Only one pause
 * can succeed on a generation, so no two cycles share an id.
 */
export function cycleId(generation: number, direction: Direction, since: number): string {
  return `${generation}-${direction}-${new Date(since).toISOString()}`
}

export function pauseNote(formerReplicas: number, cycle: string): string {
  return `${formerReplicas}/${cycle}`
}

/** A note that someone has damaged still means that dns-controller must come back. */
export function pauseOf({ annotations }: Deployment): Pause | undefined {
  const note = annotations[PAUSED_ANNOTATION]
  if (note === undefined) return undefined
  const [, count = '1', cycle = ''] = /^(\d{1,4})(?:\/(.*))?$/.exec(note) ?? []
  const [, direction, time = ''] = /^\d+-(take|return)-(.+)$/.exec(cycle) ?? []
  const pause = { formerReplicas: Number(count), cycle }
  const since = Date.parse(time)
  return Number.isNaN(since) ? pause : { ...pause, direction: direction as Direction, since }
}
