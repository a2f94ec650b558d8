// Taking the names, and keeping them.
import type { Finding } from '../../engine/types.js'
import { CYCLE_ANNOTATION } from '../../kube/names.js'
import { stripClaims } from '../../platforms/claims/annotations.js'
import {
  isOverdue,
  podsClaiming,
  removedFrom,
  type ClusterView,
  type Observed,
} from '../observed.js'
import type { Deployment } from '../ports.js'
import { wrongCluster } from '../rules/wrong-cluster.js'
import { objectOf, type Step } from '../steps.js'
import { bracket, save, saveIfPossible } from './bracket.js'
import { courseOf, isBegun, pointAlias, type Course } from './course.js'
import { follow } from './follow.js'
import { giveBack } from './give-back.js'

export function hold(seen: Observed, blockers: readonly Finding[]): Step[] {
  const { cluster, aws } = seen
  const courses = aws?.names.map((view) => courseOf(view, seen, blockers)) ?? []
  if (cluster?.dnsController && cluster.pause) {
    return finishCycle(seen, cluster, cluster.dnsController, courses)
  }
  if (!aws || blockers.some(({ rule }) => rule === wrongCluster.id)) return []
  if (!cluster?.dnsController) return holdAlone(seen, courses)
  if (courses.some((course) => isStranded(course, cluster))) return giveBack(seen, cluster)
  return startCycle(seen, cluster, cluster.dnsController, courses)
}

/** With no dns-controller there is only the record. */
function holdAlone(seen: Observed, courses: readonly Course[]): Step[] {
  const { state, steps } = follow(seen, courses)
  const writes = courses.filter(({ need, clear }) => clear && need !== 'follow').flatMap(pointAlias)
  return [...saveIfPossible({ ...state, owed: [] }, seen), ...writes, ...steps]
}

function startCycle(
  seen: Observed,
  cluster: ClusterView,
  deployment: Deployment,
  courses: readonly Course[],
): Step[] {
  const { state, steps: following } = follow(seen, courses)
  const atOnce = courses.filter(cannotWait).flatMap(pointAlias)
  const { restUntil = 0 } = seen.memory
  const takeable = courses.filter(({ need, clear }) => need === 'take' && clear)
  const taking = seen.now < restUntil ? [] : takeable
  const owed = [...courses.filter((course) => owesCycle(course, seen)), ...taking].map(nameOf)

  if (owed.length === 0) {
    if (cluster.pods.flatMap(removedFrom).some((name) => isUnguarded(name, courses))) {
      return giveBack(seen, cluster)
    }
    const { gate } = cluster
    const refresh: Step[] = gate?.outdated
      ? [{ do: 'set-gate', names: gate.names, ifVersion: gate.version }]
      : []
    const rest: Step[] = takeable.length > 0 ? [{ do: 'wait', for: 'retry', until: restUntil }] : []
    return [...saveIfPossible(state, seen), ...atOnce, ...refresh, ...following, ...rest]
  }

  // The debt is noted first: a repaired record no longer shows that a cycle is owed, and `release`
  // must be able to tell that a pause may be on its way. For a held name the gate tells it that.
  const debt = (taking.length > 0 && atOnce.length === 0 ? save : saveIfPossible)(
    { ...state, owed },
    seen,
  )
  const { cycle, open, resume } = bracket('take', seen, cluster, deployment)
  const inCycle = [...courses.filter(({ held }) => held), ...taking]
  return [
    ...debt,
    ...atOnce,
    ...open,
    ...take(cluster, cycle, inCycle),
    { do: 'save-state', state: { ...state, owed: [] }, ifVersion: seen.stateVersion },
    resume,
    ...following,
  ]
}

function finishCycle(
  seen: Observed,
  cluster: ClusterView,
  deployment: Deployment,
  courses: readonly Course[],
): Step[] {
  const { cycle, open, resume } = bracket('take', seen, cluster, deployment)
  const begun = courses.filter(({ name, held }) => held || isBegun(name, seen))
  // A further name that cannot be taken has lost no claim yet, and must not cost us the held ones.
  const inCycle = begun.some(({ held }) => held)
    ? begun.filter(({ held, clear }) => held || clear)
    : begun
  const work = take(cluster, cycle, inCycle)
  const stuck = work.some(
    (step) => step.do !== 'wait' && seen.memory.unwritable.includes(objectOf(step)),
  )
  const cannotFinish = seen.aws
    ? inCycle.some((course) => (course.held ? isStranded(course, cluster) : !course.clear))
    : !isTaken(seen, cluster)
  if (cannotFinish || stuck || (isOverdue(seen) && work.length > 0)) return giveBack(seen, cluster)

  const atOnce = inCycle.filter(cannotWait).flatMap(pointAlias)
  const paid = saveIfPossible({ ...seen.state, owed: [] }, seen)
  return [...atOnce, ...open, ...work, ...paid, resume]
}

/** The order matters: a claim that goes before its alias is there takes the name with it. */
function take({ gate, pods }: ClusterView, cycle: string, courses: readonly Course[]): Step[] {
  const names = courses.map(nameOf)
  const steps = courses
    .filter((course) => course.clear && course.need !== 'follow' && !cannotWait(course))
    .flatMap(pointAlias)
  if (names.some((name) => !gate?.names.includes(name))) {
    steps.push({ do: 'set-gate', names, cycle, ifVersion: gate?.version ?? '' })
  }
  for (const { name: pod, annotations, version: ifVersion } of pods) {
    const edits = stripClaims(annotations, names)
    if (Object.keys(edits).length === 0) continue
    steps.push({
      do: 'strip-claims',
      pod,
      edits: { ...edits, [CYCLE_ANNOTATION]: cycle },
      ifVersion,
    })
  }
  return steps
}

/** What can be told without AWS: resuming now would show dns-controller no claim on a held name. */
function isTaken({ state }: Observed, cluster: ClusterView): boolean {
  const held = cluster.gate?.names ?? []
  return (
    state.owed.every((name) => held.includes(name)) &&
    held.every((name) => podsClaiming(name, cluster).length === 0)
  )
}

/** Plain addresses can wait for the pause: they resolve, and dns-controller might write them again. */
function cannotWait({ need, clear, record }: Course): boolean {
  return clear && (need === 'redirect' || (need === 'repair' && record?.kind !== 'addresses'))
}

function owesCycle({ name, held, need, clear }: Course, seen: Observed): boolean {
  return (
    held &&
    ((need === 'repair' && clear) ||
      seen.state.owed.includes(name) ||
      seen.memory.claimsSeen.includes(name) ||
      podsClaiming(name, seen.cluster).length > 0)
  )
}

/** Nobody keeps its record current: we cannot, and the gate stops dns-controller from doing so. */
function isStranded(course: Course, cluster: ClusterView): boolean {
  const { name, held, clear, record, balancer } = course
  if (!held) return false
  if (!record) return podsClaiming(name, cluster).length > 0
  // With no balancer at all, its successor is probably being made.
  if (record.kind === 'dangling') return !clear && balancer !== undefined
  return !clear && ['addresses', 'placeholder', 'missing'].includes(record.kind)
}

/**
 * For a name that pods have lost, when no cycle is due: the gate has been emptied behind our back,
 * and cannot be opened again. The next master would become the name's only address.
 */
function isUnguarded(name: string, courses: readonly Course[]): boolean {
  const course = courses.find((candidate) => candidate.name === name)
  return !course || (!course.held && course.evidence !== undefined)
}

function nameOf({ name }: Course): string {
  return name
}
