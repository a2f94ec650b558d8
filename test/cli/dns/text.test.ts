import picocolors from 'picocolors'
import t from 'tap'
import { reportText } from '../../../src/cli/dns/text.js'

const NAME = 'api.internal.prod.example.com'
const plain = picocolors.createColors(false)

const balancer = (name, more) => ({
  name,
  class: 'network',
  current: false,
  chosen: false,
  healthyTargets: 3,
  targets: 3,
  ...more,
})

const held = {
  cluster: 'prod.example.com',
  mode: 'enforce',
  zone: { id: 'Z1', name: 'example.com', private: true },
  names: [{ name: NAME, record: 'alias', pointsAt: ['new.elb.test'], held: true, claimedBy: [] }],
  balancers: [balancer('new', { current: true, chosen: true })],
  dnsController: { replicas: 1, paused: false },
  steps: [],
  findings: [],
  skipped: [],
}

const textOf = (occasion, changes) => reportText(occasion, { ...held, ...changes }, [], plain)

t.test('the text of a dns report', async (t) => {
  t.test('gives the answer first, then the facts', async (t) => {
    const balancers = [...held.balancers, balancer('old', { class: 'classic', healthyTargets: 0 })]
    t.equal(
      textOf('status', {
        balancers,
        prune: { balancer: 'old', safeFrom: Date.UTC(2126, 0, 2, 3) },
      }),
      `${NAME} is an alias to the load balancer.

  Cluster         prod.example.com
  Mode            enforce
  Zone            example.com (Z1, private)
  Points at       new.elb.test
  Claimed by      no API-server pod; the gate keeps new claims out
  Load balancer   new (NLB): 3 of 3 targets healthy, in use
  Load balancer   old (Classic): 0 of 3 targets healthy
  dns-controller  1 replica
  Safe to prune   not yet: keep old until 2126-01-02 03:00:00 UTC`,
    )
  })

  t.test('does not call an alias well when no target is healthy', async (t) => {
    const balancers = [balancer('new', { current: true, healthyTargets: 0 })]
    t.match(textOf('status', { balancers }), /^\S+ is an alias to a load balancer with no healthy/)
  })

  t.test('does not say that a name points at nothing when it could not be read', async (t) => {
    const names = [{ name: NAME, pointsAt: [], held: false, claimedBy: [] }]
    const text = textOf('status', { names, zone: undefined })
    t.match(text, 'could not be read')
    t.notMatch(text, 'Points at')
  })

  t.test('warns first of all when it may be the wrong cluster', async (t) => {
    const findings = [{ rule: 'dns/wrong-cluster', severity: 'error', status: 'new' }]
    t.match(textOf('status', { findings }), /^This may be the wrong cluster/)
  })

  t.test('tells having nothing to do from being blocked', async (t) => {
    const blocker = { severity: 'error', status: 'new' }
    t.match(textOf('plan', { findings: [{ ...blocker, status: 'waived' }] }), /Nothing to do\.$/)
    t.match(textOf('plan', { findings: [blocker] }), /No step is taken while the errors/)
  })

  t.test("keeps a record's value from steering the terminal", async (t) => {
    const names = [{ ...held.names[0], record: 'foreign', pointsAt: ['\u001b[2J\n::error::x'] }]
    t.match(textOf('status', { names }), 'Points at       \\u001b[2J\\u000a::error::x\n')
  })
})
