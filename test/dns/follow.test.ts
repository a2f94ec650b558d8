import t from 'tap'
import { NAME } from '../../lab/memory/world.js'
import { plan } from '../../src/dns/inspect.js'
import { Denied, Unreachable } from '../../src/dns/ports.js'
import { sync } from '../../src/dns/sync.js'
import { ALIAS, failing, once, Stage, writeOf } from './stage.js'

const NEW = ['api-new']
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule)
const planOf = ({ world }: Stage) => plan(world.settings, world.ports)
const stepsOf = async (stage: Stage) =>
  (await planOf(stage)).steps.map((step) => step.for ?? step.do)

/** The sidecar runs, and kOps has just made a second balancer. */
async function upgrading(fields = {}, options = {}) {
  const stage = await Stage.held(options)
  const { reports } = stage.start()
  await stage.wait(1)
  return { stage, reports, next: stage.world.balancers.add('api-new', { revision: 7, ...fields }) }
}

t.test('following the balancer', async (t) => {
  t.test('a second NLB: settle, move both types, and say when to prune', async (t) => {
    const { stage, reports } = await upgrading({ ipv6: true }, { ipv6: true })
    const { route53, zone, clock } = stage.world
    route53.pendingFor = 100_000
    let movedAt
    zone.onCommit(() => (movedAt = clock.now()))

    await stage.wait(140)
    t.same([stage.record, await stepsOf(stage)], [ALIAS, ['settling', 'point-alias']])
    await stage.wait(20)
    t.same([stage.record, stage.world.lookUp(NAME, 'AAAA')], [NEW, NEW])
    t.same(await stepsOf(stage), ['in-sync'])
    await stage.wait(120)
    t.same(await stepsOf(stage), ['ttl'])
    await stage.wait(60)
    t.same(await stepsOf(stage), [])

    const { balancer, safeFrom } = reports.at(-1).prune
    t.equal(balancer, 'api-prod')
    t.ok(safeFrom >= movedAt + 160_000)
    t.same(stage.events.slice(-2), ['AliasMoved', 'SafeToPrune'])
    t.notOk(stage.writes.includes('patchDnsController'), 'a move needs no cycle')
  })

  t.test('the settling time outlives a leader', async (t) => {
    const stage = await Stage.held()
    stage.world.balancers.add('api-new', { revision: 7 })
    const first = stage.start()
    await stage.wait(100)
    await first.stop()
    stage.start()
    await stage.wait(25)
    t.same(stage.record, NEW)
  })

  t.test("if the move's reply is lost, it allows for a slow change", async (t) => {
    const stage = await Stage.held()
    stage.world.balancers.add('api-new', { revision: 7 })
    const lost = once(writeOf('swap'), (_, proceed) =>
      proceed().then(() => Promise.reject(new Unreachable('Reset.'))),
    )
    const { prune } = await stage.sync(lost)
    t.same([stage.record, prune.safeFrom - stage.world.clock.now()], [NEW, 360_000])
  })

  t.test(
    'Terraform destroys first: the alias is never deleted, and is repaired at once',
    async (t) => {
      const stage = await Stage.held()
      const { balancers } = stage.world
      const { reports } = stage.start()
      balancers.all = []
      await stage.wait(100)
      t.same(rulesOf(reports.at(-1)), ['dns/record-not-alias', 'dns/balancer-unclear'])
      balancers.add('api-new', { state: 'provisioning', failing: true, preservesClientIp: true })
      await stage.wait(35)
      t.same([stage.record, stage.gaps], [NEW, []])
    },
  )

  t.test(
    'Classic to NLB: the old one is emptied, so it moves at the first healthy target',
    async (t) => {
      const { stage, next, reports } = await upgrading(
        { failing: true, preservesClientIp: true },
        { balancer: { class: 'classic' } },
      )
      stage.world.balancer.targets = []
      await stage.wait(200)
      t.same(stage.record, ALIAS)
      next.failing = false
      await stage.wait(31)
      t.same(stage.record, NEW)
      t.same(rulesOf(reports.at(-1)), ['dns/hairpin'], 'what could not block it is still told')
    },
  )

  const unfit = {
    'never turns healthy': { failing: true },
    'has lost the hairpin fix': { preservesClientIp: true },
    'terminates TLS': { protocol: 'TLS' },
    'has fewer healthy targets': { targets: [{ id: 'i-1', healthy: true }] },
  }
  for (const [what, fields] of Object.entries(unfit)) {
    t.test(`one that ${what} is not followed, even by a repair`, async (t) => {
      const { stage } = await upgrading(fields)
      stage.world.settings.waive = (all) =>
        all.filter(({ rule }) => rule !== 'dns/cluster-unsettled')
      await stage.wait(600)
      t.same(stage.record, ALIAS)
      t.ok(rulesOf(await planOf(stage)).includes('dns/move-blocked'))
      stage.world.zone.remove(NAME)
      await stage.wait(40)
      t.same(stage.record, ALIAS)
    })
  }

  t.test('one that flaps never settles', async (t) => {
    const { stage, next } = await upgrading()
    for (let flaps = 0; flaps < 10; flaps++) {
      await stage.wait(next.failing ? 40 : 100)
      next.failing = !next.failing
    }
    t.notOk(stage.writes.includes('swap'))
  })

  t.test('it retreats at once, and then asks for twice the proof', async (t) => {
    const { stage, next, reports } = await upgrading()
    await stage.wait(160)
    next.failing = true
    await stage.wait(31)
    t.same([stage.record, reports.at(-1).prune], [ALIAS, undefined])
    next.failing = false
    await stage.wait(230)
    t.same(stage.record, ALIAS)
    await stage.wait(50)
    t.same(stage.record, NEW)
  })

  t.test('--load-balancer can name an older one to move to', async (t) => {
    const stage = await Stage.held()
    stage.world.balancers.add('api-old', { class: 'classic', tags: {} })
    stage.world.settings.loadBalancer = 'api-old'
    await stage.sync()
    t.same(stage.record, ['api-old'])
  })

  t.test('with --no-kubernetes, sync stays until it can say when to prune', async (t) => {
    const { world } = await Stage.held()
    world.balancers.add('api-new', { revision: 7 })
    world.route53.pendingFor = 30_000
    const { prune } = await world.clock.finish(
      sync(world.settings, { ...world.ports, cluster: undefined }),
    )
    t.same(
      [world.lookUp(), prune],
      [NEW, { balancer: 'api-prod', safeFrom: world.clock.now() + 60_000 }],
    )
  })

  t.test('without the right to ask how far a move has spread, it still repairs', async (t) => {
    const stage = await Stage.held()
    stage.world.balancers.add('api-new', { revision: 7 })
    const denied = failing(({ method }) => method === 'isInSync', new Denied('No GetChange.'))
    const { prune } = await stage.sync(denied)
    t.equal(prune.safeFrom - stage.world.clock.now(), 360_000)
    stage.world.zone.remove(NAME)
    await stage.sync(denied)
    t.same(stage.record, NEW)
  })
})
