import { platforms, rules } from '../../catalog.js'
import type { Config } from '../../config.js'
import { JobError } from '../../engine/job-error.js'
import { byPlace, judge, type Verdict } from '../../engine/judge.js'
import type { Scene } from '../../engine/reading.js'
import type { Finding } from '../../engine/types.js'
import { applyPolicy } from '../../engine/waivers.js'
import { waiverUses } from '../../platforms/input/waiver-use.js'
import type { Report } from '../../report/report.js'

/** All that judging needs, wherever it was read from. */
export interface Gathered extends Pick<Report, 'files' | 'live' | 'linesOf'> {
  scene: Scene
  base?: Scene
  /** The inputs that were judged in full. */
  origins: readonly string[]
  now: number
}

const checkRules = platforms.flatMap((platform) => platform.rules)

export function judgeGathered({ scene, base }: Gathered): Verdict {
  return judge(checkRules, scene, base)
}

/** The verdict under the configuration, with what there is to say about its waivers. */
export function findingsOf(
  { findings }: Verdict,
  gathered: Gathered,
  { policy }: Config,
): Finding[] {
  const { scene, base, origins, now } = gathered
  const subjects = waiverUses(policy.waivers, {
    rules: checkRules,
    subjects: scene.subjects,
    origins,
    findings,
    hasBase: base !== undefined,
    now,
  })
  const ofWaivers = judge(checkRules, { subjects }).findings
  return applyPolicy([...findings, ...ofWaivers], policy, rules, now).sort(byPlace)
}

/** A run in which a rule threw has not shown that the inputs are sound. */
export function throwFailures({ failures }: Verdict): void {
  if (failures.length === 0) return
  const lines = failures.map(
    ({ rule, subject, error }) => `  ${rule} on ${subject}: ${String(error)}`,
  )
  const heading = 'The report is incomplete, because a rule failed. Please report this:'
  throw new JobError([heading, ...lines.slice(0, 10)].join('\n'))
}
