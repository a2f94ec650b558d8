import { pino } from 'pino'
import { Registry } from 'prom-client'
import t from 'tap'
import { until } from '../../lab/until.js'
import { runAudit } from '../../src/audit/audit.js'

const FINDING = { rule: 'tunnel/pending', severity: 'warning', status: 'new' }
const never = () => new Promise(() => {})

/** The leader's audit of a cluster that serves no report API. */
function audit(t, changes) {
  const stop = new AbortController()
  const registry = new Registry()
  const done = runAudit({
    client: { resources: async () => [] },
    lease: { acquire: async () => true, resign: async () => {} },
    intervalMs: 5,
    registry,
    log: pino({ level: 'silent' }),
    signal: stop.signal,
    ...changes,
  })
  t.teardown(() => stop.abort())
  const counts = async () => (await registry.metrics()).match(/^fairlead_audit_findings.*/gm)
  return { stop, done, counts }
}

t.test('it does not wait for a check under way before it gives up the Lease', async (t) => {
  const calls = []
  const lease = { acquire: async () => true, resign: async () => calls.push('resign') }
  const { stop, done } = audit(t, { lease, check: () => calls.push('check') && never() })
  await until('the check', () => calls.length)
  stop.abort()
  await done
  t.same(calls, ['check', 'resign'])
})

t.test('the metric needs no report, and leaves out what is waived', async (t) => {
  const { counts } = audit(t, {
    client: { resources: () => Promise.reject(new Error('denied')) },
    check: async () => [FINDING, { ...FINDING, status: 'waived' }],
  })
  t.same(await until('the counts', counts), [
    'fairlead_audit_findings{rule="tunnel/pending",severity="warning"} 1',
  ])
})

t.test('a leader that loses the Lease stops reporting', async (t) => {
  let leads = true
  const lease = { acquire: async () => leads, resign: async () => {} }
  const { counts } = audit(t, { lease, check: async () => [FINDING] })
  await until('the counts', counts)
  leads = false
  t.ok(await until('they are gone', async () => !(await counts())))
})
