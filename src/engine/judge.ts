import { groupBy } from './group.js'
import { pair } from './pairing.js'
import type { Change } from './platform.js'
import type { Scene } from './reading.js'
import { SEVERITY_RANK, type Finding, type Problem, type Rule, type Subject } from './types.js'

/** A rule that threw. The others still ran. */
export interface RuleFailure {
  rule: string
  subject: string
  error: unknown
}

export interface Verdict {
  findings: Finding[]
  failures: RuleFailure[]
}

/** Runs the rules on a scene and, if there is one, against its earlier version. */
export function judge(rules: readonly Rule[], scene: Scene, base?: Scene): Verdict {
  const rulesFor = groupBy(rules, (rule) => rule.judges)
  const { earlier, gone } = pair(base?.subjects ?? [], base ? scene.subjects : [])
  const findings: Finding[] = []
  const failures: RuleFailure[] = []

  function attempt(rule: Rule, subject: Subject, check: () => Iterable<Problem> | undefined) {
    try {
      return [...(check() ?? [])]
    } catch (error) {
      failures.push({ rule: rule.id, subject: subject.id, error })
      return []
    }
  }

  for (const subject of scene.subjects) {
    const before = earlier.get(subject)
    for (const rule of rulesFor.get(subject.kind) ?? []) {
      const problems = attempt(rule, subject, () => rule.check?.(subject))
      if (problems.length === 0) continue
      const old = before ? attempt(rule, before, () => rule.check?.(before)) : []
      for (const problem of problems) {
        const existed = old.some((other) => covers(other, problem))
        findings.push(findingOf(rule, subject, problem, existed ? 'existing' : 'new'))
      }
    }
  }

  const changes: Change[] = [
    ...(scene.changes ?? []),
    ...[...earlier].map(([after, before]) => ({ before, after })),
    ...(hidesSomething(scene, earlier) ? [] : gone.map((before) => ({ before, after: undefined }))),
  ]
  const fromChanges = changes.flatMap(({ before, after }) =>
    (rulesFor.get(before.kind) ?? []).flatMap((rule) =>
      attempt(rule, before, () => rule.checkChange?.(before, after)).map((problem) =>
        findingOf(rule, after ?? before, problem, 'new'),
      ),
    ),
  )
  return { findings: merge(findings, fromChanges).sort(byPlace), failures }
}

function covers(old: Problem, problem: Problem): boolean {
  return old.key === problem.key && SEVERITY_RANK[old.severity] >= SEVERITY_RANK[problem.severity]
}

/** An input that has become unreadable may hold any subject that seems to be gone. */
function hidesSomething(scene: Scene, earlier: Map<Subject, Subject>): boolean {
  return scene.subjects.some((subject) => subject.kind === 'unread-input' && !earlier.has(subject))
}

/** A rule may see one fault both in the state and in the change. The graver report stands. */
function merge(ofState: Finding[], ofChanges: Finding[]): Finding[] {
  if (ofChanges.length === 0) return ofState
  const identity = ({ rule, subject, key, at }: Finding): string =>
    JSON.stringify([rule, subject, key, at.origin])
  const changed = new Map(ofChanges.map((finding) => [identity(finding), finding]))
  const kept = ofState.filter((finding) => {
    const rival = changed.get(identity(finding))
    if (!rival) return true
    if (SEVERITY_RANK[rival.severity] > SEVERITY_RANK[finding.severity]) return false
    return changed.delete(identity(finding))
  })
  return [...kept, ...changed.values()]
}

function findingOf(
  rule: Rule,
  { id, resource, dnsNames }: Subject,
  problem: Problem,
  status: Finding['status'],
): Finding {
  const remedy = problem.remedy ?? rule.remedy
  // With the spread first, V8 would make a new hidden class for each finding, and keep it long.
  return { rule: rule.id, subject: id, resource, dnsNames, status, ...problem, remedy }
}

/** A fixed order that does not depend on the locale or on the order of reading. */
export function byPlace(a: Finding, b: Finding): number {
  const compare = (x: string, y: string): number => (x < y ? -1 : Number(x > y))
  return (
    compare(a.at.origin, b.at.origin) ||
    (a.at.position?.line ?? 0) - (b.at.position?.line ?? 0) ||
    (a.at.position?.column ?? 0) - (b.at.position?.column ?? 0) ||
    compare(a.rule, b.rule) ||
    compare(a.subject, b.subject) ||
    compare(a.key ?? '', b.key ?? '')
  )
}
