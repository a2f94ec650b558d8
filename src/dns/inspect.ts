// `dns plan` and `dns status`. Neither writes anything.
import { assess, reportOf } from './assess.js'
import { goalOf } from './decide.js'
import { Survey } from './observe/survey.js'
import type { Ports } from './ports.js'
import type { Report } from './report.js'
import { recordNotAlias } from './rules/record-not-alias.js'
import { Session } from './session.js'
import type { Settings } from './settings.js'

/** What `enforce` would do, whatever the mode, and what stands in its way. */
export async function plan(settings: Settings, ports: Ports): Promise<Report> {
  const session = new Session(settings, ports)
  const seen = await session.observe()
  const aws = await new Survey(settings, ports).look(seen, 'everything')
  const report = reportOf(assess('hold', { ...seen, aws }), session)
  // That the name is not an alias yet is the reason for the steps, and no obstacle to them.
  return { ...report, findings: report.findings.filter(({ rule }) => rule !== recordNotAlias.id) }
}

export async function status(settings: Settings, ports: Ports): Promise<Report> {
  const session = new Session(settings, ports)
  const seen = await session.observe()
  const goal = goalOf(seen)
  const aws = await new Survey(settings, ports).look(
    seen,
    goal === 'hold' ? 'everything' : 'records',
  )
  // One look cannot tell when a pod went, so it goes by how long the node has been Ready.
  const masters = seen.cluster?.masters.filter(({ name }) => session.podless.has(name)) ?? []
  const podless = new Map(masters.map(({ name, readySince }) => [name, readySince ?? seen.now]))
  return reportOf(assess(goal, { ...seen, aws }), { ports, podless })
}
