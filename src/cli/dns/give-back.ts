import { systemClock } from '../../dns/clock.js'
import { release, undoRelease } from '../../dns/release.js'
import { ON_GATE } from '../../kube/names.js'
import type { LogFlags } from '../flags.js'
import { printReport, type ReportOptions } from '../reporting.js'
import { attended } from './attended.js'
import { stepFields } from './fields.js'
import type { TimingFlags } from './flags.js'
import { withKubernetes } from './kubernetes.js'
import { settingsFrom } from './settings.js'
import { stepList } from './text.js'

export interface ReleaseFlags extends TimingFlags, ReportOptions, LogFlags {
  cluster?: string
  context?: string
  undo?: boolean
}

const NOT_INSTALLED =
  'Nothing to release: fairlead is not installed with a cluster here. ' +
  'If it was removed while it held a name, run this again with --cluster.'
const RELEASED =
  'Released. dns-controller has the names, and keeps them until `fairlead dns release --undo`.'
const UNDONE = 'No longer released. In enforce mode the sidecar takes the names at its next sync.'

/** Runs `fairlead dns release`, and returns its exit status. */
export function giveBack(flags: ReleaseFlags): Promise<number> {
  return withKubernetes(flags, async ({ cluster }) => {
    const name = flags.cluster ?? (await cluster.gate())?.annotations[ON_GATE.cluster]
    if (name === undefined) {
      return printReport(flags, {
        findings: [],
        preface: () => NOT_INSTALLED,
        fields: { taken: [] },
      })
    }

    const settings = await settingsFrom({ ...flags, cluster: name })
    const ports = { cluster, clock: systemClock }
    const { observer, taken } = attended(flags)
    const findings = flags.undo
      ? await undoRelease(settings, ports)
      : await release(settings, ports, observer)

    const outcome = findings.length > 0 ? 'Not done.' : flags.undo ? UNDONE : RELEASED
    return printReport(flags, {
      findings,
      preface: ({ bold }) => [bold(outcome), stepList('Done:', taken)].join('\n\n'),
      fields: { cluster: name, taken: taken.map(stepFields) },
    })
  })
}
