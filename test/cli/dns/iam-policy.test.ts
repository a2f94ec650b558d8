// That the policy grants just the calls that a whole life cycle makes is shown in
// test/e2e/dns-commands.test.ts.
import { load } from 'js-yaml'
import t from 'tap'
import { plainSet } from '../../../lab/aws/record-set.js'
import { outputOf, runFairlead } from '../../../lab/process.js'
import { Denied } from '../../../src/dns/ports.js'
import { CLUSTER, failureOf, labAccount, NAME } from '../../dns/aws/lab.js'

const print = (...flags) => runFairlead(['dns', 'iam-policy', '--cluster', CLUSTER, ...flags])

t.test('fairlead dns iam-policy', async (t) => {
  t.test('allows every swap of its own name in its own zone, and no other', async (t) => {
    const { aws, account, route53, zone, balancer } = await labAccount(t)
    aws.policy = JSON.parse(outputOf(await print('--zone-id', `/hostedzone/${zone.id}`)))
    zone.upsert(plainSet(NAME, 'CNAME', [balancer.dnsName]))
    const alias = { name: NAME, types: ['A', 'AAAA'], target: balancer }
    await t.resolves(route53.swap(zone.id, await route53.records(zone.id, NAME), alias))

    const otherName = { ...alias, name: `api.${CLUSTER}` }
    t.type(await failureOf(route53.swap(zone.id, [], otherName)), Denied)
    t.type(await failureOf(route53.swap(account.addZone('example.com').id, [], alias)), Denied)
  })

  t.test("gives the same statements in kOps's two snippets", async (t) => {
    const flags = ['--zone-id', 'Z1', '--partition', 'aws-cn']
    const { Statement } = JSON.parse(outputOf(await print(...flags)))
    t.equal(Statement[0].Resource, 'arn:aws-cn:route53:::hostedzone/Z1')

    const nodeRole = load(outputOf(await print(...flags, '--for', 'node-role')))
    t.same(JSON.parse(nodeRole.spec.additionalPolicies.master), Statement)

    const irsa = load(outputOf(await print(...flags, '--for', 'irsa', '--namespace', '123')))
    const [account] = irsa.spec.iam.serviceAccountExternalPermissions
    t.hasStrict(account, { name: 'fairlead', namespace: '123' })
    t.same(JSON.parse(account.aws.inlinePolicy), Statement)
  })

  t.test('says when it covers every zone', async (t) => {
    const { stdout, stderr } = await print()
    t.equal(JSON.parse(stdout).Statement[0].Resource, 'arn:aws:route53:::hostedzone/*')
    t.match(stderr, 'Add --zone-id')
  })
})
