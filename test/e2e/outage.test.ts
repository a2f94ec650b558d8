// What happens without fairlead. If this ever passes unharmed, the other tests prove nothing.
import t from 'tap'
import { aliasSet } from '../../lab/aws/record-set.js'
import { startKopsCluster } from '../../lab/cluster/index.js'
import { CONTROL_PLANE, needs } from '../../lab/programs.js'

t.test('a kOps cluster without fairlead', needs(...CONTROL_PLANE), async (t) => {
  const cluster = await startKopsCluster()
  t.teardown(() => cluster.stop())
  const makeAliasByHand = () =>
    cluster.zone.upsert(aliasSet(cluster.apiName, 'A', cluster.balancer))

  await t.test("the name lists each master's own address, a dead one's too", async (t) => {
    const addresses = cluster.masters.map(({ address }) => address)
    const status = { conditions: [{ type: 'Ready', status: 'False' }] }
    await cluster.plane.admin.patch(`${cluster.masters[0].podPath}/status`, { status })
    await cluster.dnsController.settle()
    t.same(cluster.aws.account.resolve(cluster.apiName).sort(), addresses.sort())
  })

  await t.test('an alias made by hand lasts until a master is replaced', async (t) => {
    makeAliasByHand()
    await cluster.dnsController.settle()
    t.equal(cluster.record, 'alias')
    await cluster.replace(cluster.masters[1])
    await cluster.dnsController.settle()
    t.equal(cluster.record, cluster.allMasters)
  })

  await t.test('or until dns-controller restarts', async (t) => {
    makeAliasByHand()
    await cluster.dnsController.restart()
    t.equal(cluster.record, cluster.allMasters)
  })

  await t.test('and removing the claims by hand deletes the name', async (t) => {
    makeAliasByHand()
    const annotations = { 'dns.alpha.kubernetes.io/internal': null }
    for (const master of cluster.masters) {
      await cluster.plane.admin.patch(master.podPath, { metadata: { annotations } })
      await cluster.dnsController.settle()
    }
    t.equal(cluster.record, 'missing')
  })
})
