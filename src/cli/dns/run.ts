import type { Command } from 'commander'
import { addLogLevelOption, addMetricsOptions } from '../flags.js'
import { addExamples } from '../help.js'
import { addConfigOption } from '../reporting.js'
import { addControllerOptions, addIntervalOption, addPauseDeadlineOption } from './flags.js'
import type { SidecarFlags } from './sidecar.js'

export function addRun(dns: Command): void {
  const command = dns
    .command('run')
    .description('Keep syncing until SIGTERM. This is the sidecar; a Lease picks the one writer.')
    .action(async (flags: SidecarFlags) => {
      const { runSidecar } = await import('./sidecar.js')
      await runSidecar(flags)
    })
  addIntervalOption(addPauseDeadlineOption(addControllerOptions(command)))
  addExamples(addLogLevelOption(addMetricsOptions(addConfigOption(command))), [
    [
      'fairlead dns run --cluster prod.example.com --metrics-port 9873',
      'Hold the name, with /metrics, /healthz and /readyz',
    ],
  ])
}
