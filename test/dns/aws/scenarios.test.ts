// Failures that users of other DNS tools have reported, each named after its public thread.
import t from 'tap'
import { addKopsBalancer } from '../../../lab/aws/kops-account.js'
import { aliasSet, plainSet } from '../../../lab/aws/record-set.js'
import { OLD_CLASSIC_ZONE } from '../../../lab/aws/region.js'
import { sync } from '../../../src/dns/sync.js'
import { labController, rulesIn } from './controller.js'
import { ADDRESSES, CLUSTER, failureOf, MASTERS, NAME } from './lab.js'

const CHANGE = 'route53:ChangeResourceRecordSets'
const masters = plainSet(NAME, 'A', ADDRESSES)
const kops = { cluster: CLUSTER, masters: MASTERS }

/** Ports whose process dies just before its nth call to AWS. */
function dyingAt(nth, ports) {
  let calls = 0
  const mortal = (port) =>
    new Proxy(port, {
      get:
        (_, method) =>
        async (...args) => {
          if (++calls >= nth) throw new Error('killed')
          return port[method](...args)
        },
    })
  return { ...ports, route53: mortal(ports.route53), balancers: mortal(ports.balancers) }
}

t.test('acceptance scenarios', async (t) => {
  t.test('kops#4252: an overwritten alias is restored each time, in one batch', async (t) => {
    const lab = await labController(t)
    const commits = lab.watchCommits()
    for (let roll = 0; roll < 3; roll++) {
      lab.zone.upsert(masters)
      const said = []
      await sync(lab.settings, lab.ports, { onEvent: ({ message }) => said.push(message) })
      t.has(commits.slice(-1), [
        { summary: ['DELETE A', 'CREATE A'], answer: lab.balancer.addresses },
      ])
      t.match(said.at(-1), `in place of ${ADDRESSES.join(', ')}`)
    }
    t.equal(lab.callsTo(CHANGE).length, 3)
  })

  t.test('kops#4252: a rival that answers every write causes no hot loop', async (t) => {
    const lab = await labController(t)
    const { clock } = lab.ports
    lab.aws.faults.inject('route53:ListResourceRecordSets', () => lab.zone.upsert(masters))
    const errors = []
    const end = clock.now() + 300_000
    await lab.runUntil((looks) => clock.now() >= end || looks > 200, {
      onError: (error) => errors.push(error.message),
    })
    t.ok(lab.callsTo(CHANGE).length < 50, 'fewer than ten writes a minute')
    t.match(errors[0], 'Something keeps undoing this step')
  })

  t.test('kops#2671: a wildcard record in the zone is no obstacle', async (t) => {
    const lab = await labController(t)
    const wildcards = [`*.${CLUSTER}`, `*.internal.${CLUSTER}`, `*.${NAME}`]
    lab.zone.upsert(masters, ...wildcards.map((name) => plainSet(name, 'A', ['10.9.9.9'])))
    const commits = lab.watchCommits()
    await lab.sync()
    t.same(lab.account.resolve(NAME), lab.balancer.addresses)
    t.same(
      commits.flatMap(({ changes }) => changes.map((change) => change.ResourceRecordSet.Name)),
      [`${NAME}.`, `${NAME}.`],
    )
  })

  t.test("terraform#18509: the console's alias is deleted with its dualstack.", async (t) => {
    const lab = await labController(t, { kops: { class: 'classic' } })
    const { dnsName, zoneId } = lab.balancer
    const byConsole = aliasSet(NAME, 'A', { dnsName: `dualstack.${dnsName}.`, zoneId })
    byConsole.AliasTarget.EvaluateTargetHealth = true
    lab.zone.upsert(byConsole)
    const { balancer } = addKopsBalancer(lab.account, { ...kops, revision: 1 })
    lab.pool.targets.clear()
    const commits = lab.watchCommits()
    await lab.sync()
    t.same(commits[0].changes[0].ResourceRecordSet.AliasTarget, byConsole.AliasTarget)
    t.same(lab.account.resolve(NAME), balancer.addresses)
  })

  t.test('terraform#9289: case, a dot and an old zone id are no drift', async (t) => {
    const lab = await labController(t)
    lab.account.deleteBalancer(lab.balancer)
    const { tags, securityGroups } = lab.balancer
    const old = lab.account.addClassicBalancer({ name: 'API-Prod', tags, securityGroups })
    old.zoneId = OLD_CLASSIC_ZONE
    old.listeners.push({ port: 443, protocol: 'TCP' })
    old.register('i-0a', 'healthy')
    lab.zone.upsert(aliasSet(NAME, 'A', { ...old, dnsName: `dualstack.${old.dnsName}` }))
    const kinds = new Set()
    await lab.runUntil((syncs, { names }) => kinds.add(names[0].record) && syncs === 100)
    t.same([...kinds], ['alias'])
    t.same(lab.callsTo(CHANGE), [])
  })

  t.test('terraform-aws-route53#119: a CNAME becomes an alias with no gap', async (t) => {
    const lab = await labController(t)
    const commits = lab.watchCommits()
    let kills = 0
    for (let killed = true; killed; kills++) {
      if (lab.zone.recordsAt(NAME).length > 0) lab.zone.remove(NAME)
      lab.zone.upsert(plainSet(NAME, 'CNAME', [lab.balancer.dnsName]))
      commits.length = 0
      killed = await failureOf(sync(lab.settings, dyingAt(kills + 1, lab.ports)))
      await lab.sync()
      t.same(
        commits.map(({ summary, answer }) => ({ summary, answer })),
        [{ summary: ['DELETE CNAME', 'CREATE A'], answer: lab.balancer.addresses }],
      )
    }
    t.ok(kills > 5, 'it was killed at each of its calls')
  })

  t.test('terraform-aws-route53#119: a CNAME to something else is left alone', async (t) => {
    const lab = await labController(t)
    lab.zone.upsert(plainSet(NAME, 'CNAME', ['proxy.example.org']))
    t.ok(rulesIn(await lab.sync()).includes('dns/foreign-record'))
    t.same(lab.callsTo(CHANGE), [])
  })

  t.test('external-dns#2111: a dangling alias is repaired, and never just deleted', async (t) => {
    const lab = await labController(t)
    lab.zone.upsert(aliasSet(NAME, 'A', lab.balancer))
    lab.account.deleteBalancer(lab.balancer)
    const commits = lab.watchCommits()
    t.ok(rulesIn(await lab.sync()).includes('dns/balancer-unclear'))
    t.same(commits, [], 'with no successor it stays')

    const { balancer } = addKopsBalancer(lab.account, kops)
    await lab.sync()
    t.has(commits, [{ summary: ['DELETE A', 'CREATE A'], answer: balancer.addresses }])
  })

  t.test('external-dns#2313: the name goes to no balancer that may be wrong', async (t) => {
    const lab = await labController(t)
    lab.zone.upsert(masters)
    const twin = addKopsBalancer(lab.account, kops)
    t.ok(rulesIn(await lab.sync()).includes('dns/balancer-unclear'), 'two that match are refused')
    t.same(lab.account.resolve(NAME), ADDRESSES)

    await lab.sync({ loadBalancer: twin.balancer.arn })
    t.same(lab.account.resolve(NAME), twin.balancer.addresses, 'an ARN settles it')

    lab.account.deleteBalancer(lab.balancer)
    addKopsBalancer(lab.account, { ...kops, revision: 1 }).pool.setHealth('initial')
    t.ok(rulesIn(await lab.sync()).includes('dns/move-blocked'))
    t.same(lab.account.resolve(NAME), twin.balancer.addresses, 'an unhealthy newer one must wait')
    t.equal(lab.callsTo(CHANGE).length, 1)
  })

  t.test('external-dns#973: of a public and a private zone, one is written', async (t) => {
    const lab = await labController(t)
    const twin = lab.account.addZone('example.com')
    for (const zone of [lab.zone, twin]) zone.upsert(masters)
    const commits = lab.watchCommits()
    await lab.sync({ zoneId: lab.zone.id })
    t.same(
      commits.map(({ zone }) => zone.id),
      [lab.zone.id],
    )
  })

  t.test('external-dns#905: an idle sync is one Route 53 call in 10,000 records', async (t) => {
    const lab = await labController(t)
    for (let i = 0; i < 10_000; i++) {
      lab.zone.upsert(plainSet(`${i % 2 ? 'a' : 'z'}${i}.internal.${CLUSTER}`, 'A', ['10.9.9.9']))
    }
    lab.zone.upsert(aliasSet(NAME, 'A', lab.balancer))
    await lab.runUntil((syncs) => {
      if (syncs === 1) lab.aws.calls.length = 0
      return syncs === 11
    })
    t.same(
      lab.callsTo('route53:').map(({ action }) => action),
      Array(10).fill('route53:ListResourceRecordSets'),
    )
  })

  t.test('external-dns#905: it backs off when throttled', async (t) => {
    const lab = await labController(t)
    lab.zone.upsert(aliasSet(NAME, 'A', lab.balancer))
    lab.aws.faults.inject('route53:ListResourceRecordSets', 'throttle', 3 * 3)
    const errors = []
    await lab.runUntil(() => true, { onError: (error) => errors.push(error.message) })
    t.match(errors, Array(3).fill(/^AWS is throttling route53:ListResourceRecordSets/))
    const [first, second, third] = lab.sleeps
    t.ok(first > 0 && second > first && third > second, `it waits ${lab.sleeps} ms`)
  })

  t.test('external-dns#1877: AAAA follows a move to dualstack, and moves with A', async (t) => {
    const lab = await labController(t)
    const dualstack = (balancer, address) => {
      balancer.ipAddressType = 'dualstack'
      balancer.addresses = [...balancer.addresses, address]
    }
    lab.zone.upsert(aliasSet(NAME, 'A', lab.balancer))
    dualstack(lab.balancer, 'fd00::1')
    await lab.sync()
    t.same(lab.account.resolve(NAME, 'AAAA'), ['fd00::1'])

    dualstack(addKopsBalancer(lab.account, { ...kops, revision: 1 }).balancer, 'fd00::2')
    const commits = lab.watchCommits()
    await lab.sync()
    t.same(
      commits.map(({ summary }) => summary),
      [['DELETE A', 'DELETE AAAA', 'CREATE A', 'CREATE AAAA']],
    )
    t.same(lab.account.resolve(NAME, 'AAAA'), ['fd00::2'])
  })

  t.test('external-dns#4026: no request can create a plain A or AAAA', async (t) => {
    const { route53, zone, balancer, callsTo } = await labController(t)
    const smuggled = { name: NAME, type: 'A', ttl: 60, values: [balancer.dnsName] }
    const alias = { ...smuggled, types: ['A', 'AAAA'], target: balancer }
    await t.rejects(route53.swap(zone.id, [smuggled], alias), { message: /was never listed/ })
    t.same(callsTo(CHANGE), [])
    await route53.swap(zone.id, [], alias)
    t.same(
      zone.recordsAt(NAME).map((set) => Object.keys(set)),
      Array(2).fill(['Name', 'Type', 'AliasTarget']),
    )
  })

  t.test('external-dns-management#246: after a lost reply it reads, and succeeds', async (t) => {
    const lab = await labController(t)
    lab.zone.upsert(masters)
    lab.aws.faults.inject(CHANGE, 'lose-reply', 1)
    const report = await lab.sync()
    t.same(
      lab.callsTo(CHANGE).map(({ outcome }) => outcome),
      ['no reply', 'InvalidChangeBatch'],
    )
    t.has(report, { names: [{ record: 'alias' }] })
    t.same(rulesIn(report), [])
  })
})
