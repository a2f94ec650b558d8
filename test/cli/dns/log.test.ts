import { pino } from 'pino'
import t from 'tap'
import { logChanges } from '../../../src/cli/dns/log.js'

t.test("the sidecar's log tells each piece of news once", async (t) => {
  const lines = []
  const logReport = logChanges(pino({}, { write: (line) => lines.push(JSON.parse(line)) }))
  const name = { name: 'api.test', record: 'alias', pointsAt: ['lb.test'], held: true }
  const well = { mode: 'enforce', names: [name], findings: [], skipped: [] }
  const blocked = (message) => ({
    ...well,
    findings: [{ rule: 'dns/move-blocked', subject: 'prod', status: 'new', message }],
  })
  const missing = { ...well, names: [{ ...name, record: 'missing', pointsAt: [] }] }

  for (const report of [
    well,
    well,
    blocked('for 1 s'),
    blocked('for 2 s'),
    missing,
    blocked('again'),
  ]) {
    logReport(report)
  }
  t.same(
    lines.map(({ record, msg }) => record ?? msg),
    ['alias', 'for 1 s', 'missing', 'alias', 'again'],
  )
})
