import t from 'tap'
import { isAws } from '../../lab/memory/intercept.js'
import { MemoryLease } from '../../lab/memory/lease.js'
import { podOf } from '../../lab/memory/masters.js'
import { CLUSTER, NAME } from '../../lab/memory/world.js'
import { Denied, Throttled, Unreachable } from '../../src/dns/ports.js'
import { ALIAS, failing, MASTERS, once, Stage, writeOf } from './stage.js'

t.test('the sidecar', async (t) => {
  t.test('idle, it reads each record once an interval and writes nothing', async (t) => {
    const stage = await Stage.held({ names: [NAME, `k8s.${CLUSTER}`] })
    stage.start()
    await stage.wait(15)
    stage.calls = []
    await stage.wait(100 * 30)
    t.equal(stage.calls.filter(({ port }) => port === 'route53').length, 200)
    t.same([stage.writes, stage.calls.filter(({ method }) => method === 'recordEvent')], [[], []])
  })

  t.test('a leaked claim is gone as soon as dns-controller has stopped', async (t) => {
    const stage = await Stage.held()
    const { reports } = stage.start()
    await stage.wait(5)
    stage.world.masters.leakClaim(stage.world.masters.all[0])
    await stage.wait(stage.world.dnsController.pace.tick / 1000 + 1.1)
    t.match(reports.at(-1), { names: [{ record: 'alias', claimedBy: { length: 0 } }] })
    t.equal(stage.replicas, 1)
  })

  t.test(
    'a claim that came and went between two looks still restarts dns-controller',
    async (t) => {
      const stage = await Stage.held()
      const { cluster, masters } = stage.world
      stage.start()
      await stage.wait(5)
      const clean = cluster.objects.pods.get(podOf('master-1'))
      masters.leakClaim(masters.all[0])
      cluster.putPod(clean)
      await stage.wait(20)
      t.same(stage.writes.filter((write) => write === 'patchDnsController').length, 2)
    },
  )

  t.test('a blocker is one Event, however long it stands', async (t) => {
    const stage = await Stage.create({ balancer: { preservesClientIp: true } })
    stage.start()
    await stage.wait(600)
    t.same(stage.events, ['RecordNotAlias', 'Hairpin'])
    t.ok(stage.calls.filter(({ method }) => method === 'otherClaimants').length <= 6)
    stage.world.balancer.preservesClientIp = false
    await stage.wait(40)
    t.same(stage.events.slice(2), [
      'DnsControllerPaused',
      'AliasCreated',
      'GateOpened',
      'DnsControllerResumed',
    ])
  })

  t.test('a master without its pod is reported after five minutes', async (t) => {
    const stage = await Stage.held()
    const { reports } = stage.start()
    stage.world.masters.launch()
    await stage.wait(290)
    t.same(reports.at(-1).findings, [])
    await stage.wait(60)
    t.match(reports.at(-1).findings, [{ rule: 'dns/mirror-pod-missing' }])
  })

  t.test('after an abandoned take-over it lets dns-controller run for a while', async (t) => {
    const stage = await Stage.create()
    stage.start({ ports: stage.ports(failing(writeOf('swap'), new Denied('No.'))) })
    await stage.wait(280)
    t.equal(stage.events.filter((reason) => reason === 'DnsControllerResumed').length, 1)
    await stage.wait(80)
    t.equal(stage.events.filter((reason) => reason === 'DnsControllerResumed').length, 2)
  })

  t.test('throttled, it backs off and keeps the Lease', async (t) => {
    const stage = await Stage.held()
    let tries = 0
    const throttled = failing(
      ({ port }) => port === 'route53' && ++tries > 0,
      new Throttled('Slow.'),
    )
    const leadership = new MemoryLease(stage.world.clock).for('a')
    const { leading } = stage.start({ ports: stage.ports(throttled), leadership })
    await stage.wait(600)
    t.ok(tries < 600 / 10, `${tries} tries`)
    t.same(leading, [true])
  })

  t.test('a bug in one pass does not end it', async (t) => {
    const stage = await Stage.create()
    const bug = new TypeError('A bug.')
    const { errors } = stage.start({ ports: stage.ports(once(isAws, () => Promise.reject(bug))) })
    await stage.wait(60)
    t.same([errors, stage.record], [[bug], ALIAS])
  })
})

t.test('the Lease', async (t) => {
  t.test('a follower makes no call, and takes over when the leader stops', async (t) => {
    const stage = await Stage.held()
    const lease = new MemoryLease(stage.world.clock)
    const leader = stage.start({ ports: stage.world.ports, leadership: lease.for('a') })
    stage.start({ leadership: lease.for('b') })
    await stage.wait(100)
    t.same(stage.calls, [])
    await leader.stop()
    await stage.wait(3)
    t.same([leader.leading, lease.holder], [[true, false], 'b'])
  })

  t.test('a leader that has lost it writes no more', async (t) => {
    const stage = await Stage.create()
    const lease = new MemoryLease(stage.world.clock)
    const deposed = once(writeOf('swap'), (_, proceed) => ((lease.holder = 'b'), proceed()))
    stage.start({ ports: stage.ports(deposed), leadership: lease.for('a') })
    await stage.wait(60)
    t.equal(stage.writes.at(-1), 'swap')
  })

  t.test('a leader without AWS resumes dns-controller, then makes way', async (t) => {
    const stage = await Stage.create()
    const lease = new MemoryLease(stage.world.clock)
    const cutOff = failing(
      (call) => isAws(call) && stage.writes.includes('swap'),
      new Unreachable('Down.'),
    )
    const resign = lease.for('a').resign
    let pausedAtResigning
    const leadership = {
      ...lease.for('a'),
      resign: () => ((pausedAtResigning ??= stage.paused), resign()),
    }
    stage.start({ ports: stage.ports(cutOff), leadership })
    stage.start({ ports: stage.world.ports, leadership: lease.for('b') })
    await stage.wait(60)
    t.same([pausedAtResigning, lease.holder, stage.record, stage.gaps], [false, 'b', ALIAS, []])
  })

  t.test('a replica without AWS still takes it to give back', async (t) => {
    const stage = await Stage.held()
    const leadership = new MemoryLease(stage.world.clock).for('a')
    const { leading } = stage.start({
      ports: stage.ports(failing(isAws, new Denied('No.'))),
      leadership,
    })
    await stage.wait(300)
    t.equal(leading.at(-1), false)
    stage.world.cluster.install('audit')
    await stage.wait(15)
    t.same(stage.record, MASTERS)
  })
})
