import type { Command } from 'commander'
import { addExamples } from '../help.js'
import { addReportOptions, type ReportOptions } from '../reporting.js'
import { addControllerOptions, type ControllerFlags } from './flags.js'

const STEPS_PENDING = 3

interface PlanFlags extends ControllerFlags, ReportOptions {
  detailedExitcode?: boolean
}

export function addPlan(dns: Command): void {
  const command = dns
    .command('plan')
    .description('Show each step that enforce mode would take, and each blocker. Writes nothing.')
    .action(showPlan)
  addControllerOptions(command).option('--detailed-exitcode', 'exit with 3 if steps are pending')
  addExamples(addReportOptions(command), [
    ['fairlead dns plan --cluster prod.example.com', 'Is it safe to turn enforce on?'],
    [
      'fairlead dns plan --cluster prod.example.com --detailed-exitcode && kops update cluster --prune --yes',
      'Delete an old balancer only when nothing leads to it any more',
    ],
    [
      'fairlead dns plan --cluster prod.example.com --output junit=plan.xml',
      "Keep the blockers as a pipeline's report",
    ],
  ])
}

async function showPlan(flags: PlanFlags): Promise<void> {
  const { plan, printDnsReport, settingsFrom, withPorts } = await import('./controller.js')
  const settings = await settingsFrom(flags)
  const report = await withPorts(flags, (ports) => plan(settings, ports))
  const status = await printDnsReport('plan', report, flags)
  const pending = flags.detailedExitcode && report.steps.length > 0
  process.exitCode = status === 0 && pending ? STEPS_PENDING : status
}
