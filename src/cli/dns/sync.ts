import type { Command } from 'commander'
import { addLogLevelOption, type LogFlags } from '../flags.js'
import { addExamples } from '../help.js'
import { addReportOptions, type ReportOptions } from '../reporting.js'
import { addControllerOptions, addPauseDeadlineOption, type ControllerFlags } from './flags.js'

export function addSync(dns: Command): void {
  const command = dns
    .command('sync')
    .description("Take every step that the cluster's mode calls for, and end.")
    .action(syncOnce)
  addPauseDeadlineOption(addControllerOptions(command))
  addExamples(addLogLevelOption(addReportOptions(command)), [
    ['fairlead dns sync --cluster prod.example.com', 'Do now what the sidecar would do'],
    [
      'fairlead dns sync --cluster prod.example.com --no-kubernetes',
      'Repair a missing or dangling record when the API cannot be reached',
    ],
  ])
}

async function syncOnce(flags: ControllerFlags & ReportOptions & LogFlags): Promise<void> {
  const { printDnsReport, settingsFrom, sync, withPorts } = await import('./controller.js')
  const { attended } = await import('./attended.js')
  const settings = await settingsFrom(flags)
  const { observer, taken } = attended(flags)
  const report = await withPorts(flags, (ports) => sync(settings, ports, observer))
  process.exitCode = await printDnsReport('sync', report, flags, taken)
}
