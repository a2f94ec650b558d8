import t from 'tap'
import { AwsError } from '../../../lab/aws/error.js'
import { aliasSet, plainSet } from '../../../lab/aws/record-set.js'
import { Conflict, Refused } from '../../../src/dns/ports.js'
import { ADDRESSES, failureOf, labAccount, NAME } from './lab.js'

const aliasTo = (target, types = ['A']) => ({ name: NAME, types, target })

t.test('the Route 53 adapter', async (t) => {
  t.test('lists every zone, over several pages', async (t) => {
    const { account, route53, zone } = await labAccount(t)
    for (let i = 0; i < 250; i++) account.addZone(`Zone${i}.example.org`)
    const zones = await route53.zones()
    t.equal(zones.length, 251)
    t.same(zones[0], { id: zone.id, name: 'example.com', private: true })
    t.has(zones.at(-1), { name: 'zone249.example.org', private: false })
  })

  t.test("tells a zone's VPCs, and that a zone is absent", async (t) => {
    const { route53, zone } = await labAccount(t)
    t.same((await route53.zone(zone.id)).vpcIds, ['vpc-1'])
    t.equal(await route53.zone('ZNOSUCH'), undefined)
  })

  t.test("reads one name's sets, and not its neighbours'", async (t) => {
    const { route53, zone, balancer } = await labAccount(t)
    for (const name of [`x.${NAME}`, NAME.replace('api', 'api-x'), NAME.replace('api', 'etcd')]) {
      zone.upsert(plainSet(name, 'A', ['10.9.9.9']))
    }
    t.same(await route53.records(zone.id, NAME), [])
    zone.upsert(plainSet(NAME, 'A', ADDRESSES), aliasSet(NAME, 'AAAA', balancer))
    t.has(await route53.records(zone.id, NAME), [
      { name: NAME, type: 'A', ttl: 60, values: ADDRESSES, hasRoutingPolicy: false },
      { type: 'AAAA', alias: { dnsName: `${balancer.dnsName}.`, zoneId: balancer.zoneId } },
    ])
  })

  t.test('reads on through many weighted sets, and sees their policy', async (t) => {
    const { route53, zone } = await labAccount(t)
    for (let i = 0; i < 50; i++) {
      zone.upsert({ ...plainSet(NAME, 'A', [`10.0.0.${i}`]), SetIdentifier: `s${i}`, Weight: 0 })
    }
    const records = await route53.records(zone.id, NAME)
    t.equal(new Set(records.map(({ values }) => values[0])).size, 50)
    t.equal(records.filter((record) => record.hasRoutingPolicy).length, 50)
  })

  t.test("a traffic policy's set has a routing policy", async (t) => {
    const { route53, zone } = await labAccount(t)
    zone.upsert({ ...plainSet(NAME, 'A', ADDRESSES), TrafficPolicyInstanceId: 'p-1' })
    t.has(await route53.records(zone.id, NAME), [{ hasRoutingPolicy: true }])
  })

  t.test('swaps in one batch, and follows the change', async (t) => {
    const { aws, route53, zone, balancer } = await labAccount(t)
    zone.upsert({ ...plainSet(NAME, 'A', ADDRESSES), HealthCheckId: 'h-1' })
    const batches = []
    zone.onCommit((changes) => batches.push(changes.map(({ Action }) => Action)))
    aws.route53.pendingMs = Infinity
    const listed = await route53.records(zone.id, NAME)
    const change = await route53.swap(zone.id, listed, aliasTo(balancer, ['A', 'AAAA']))
    t.same(batches, [['DELETE', 'CREATE', 'CREATE']])
    t.equal(zone.recordsAt(NAME)[0].AliasTarget.EvaluateTargetHealth, false)
    t.equal(await route53.isInSync(change), false)
    aws.route53.pendingMs = 0
    t.equal(await route53.isInSync(change), true)
    t.equal(await route53.isInSync('CFORGOTTEN'), true)
  })

  t.test('a stale swap is a conflict, whatever happened in between', async (t) => {
    const { route53, zone, balancer } = await labAccount(t)
    const swap = (listed) => route53.swap(zone.id, listed, aliasTo(balancer))
    zone.upsert(plainSet(NAME, 'A', ADDRESSES))
    const listed = await route53.records(zone.id, NAME)
    t.type(await failureOf(swap([])), Conflict, 'created')
    zone.upsert(plainSet(NAME, 'A', ADDRESSES.slice(1)))
    t.type(await failureOf(swap(listed)), Conflict, 'changed')
    zone.remove(NAME)
    t.type(await failureOf(swap(listed)), Conflict, 'deleted')
    zone.upsert(plainSet(NAME, 'CNAME', ['example.org']))
    t.type(await failureOf(swap([])), Conflict, 'became a CNAME')
  })

  t.test('a lock is listed, and refuses a swap whatever its comment says', async (t) => {
    const { route53, zone, balancer } = await labAccount(t)
    zone.locks.push(
      { RecordName: NAME, RecordType: 'A', Comment: 'avoids a conflict' },
      { RecordName: `x.${NAME}`, RecordType: 'TXT' },
    )
    t.same(await route53.lockedTypes(zone.id, NAME), ['A'])
    t.type(await failureOf(route53.swap(zone.id, [], aliasTo(balancer))), Refused)
  })

  t.test('an endpoint without locks has none, but a missing zone is an error', async (t) => {
    const { aws, route53, zone } = await labAccount(t)
    t.type(await failureOf(route53.lockedTypes('ZNOSUCH', NAME)), Refused)
    aws.faults.inject('route53:', new AwsError('UnknownOperationException', 'Not found', 404))
    t.same(await route53.lockedTypes(zone.id, NAME), [])
  })
})
