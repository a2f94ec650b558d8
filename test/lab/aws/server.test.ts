import { ElasticLoadBalancing } from '@aws-sdk/client-elastic-load-balancing'
import { ElasticLoadBalancingV2 } from '@aws-sdk/client-elastic-load-balancing-v2'
import { Route53 } from '@aws-sdk/client-route-53'
import t from 'tap'
import { kopsAccount } from '../../../lab/aws/kops-account.js'
import { aliasSet, plainSet } from '../../../lab/aws/record-set.js'
import { startAws } from '../../../lab/aws/server.js'

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true'

const NAME = 'api.internal.prod.example.com'
const CHANGE = 'route53:ChangeResourceRecordSets'

async function lab(t) {
  const aws = await startAws()
  t.teardown(() => aws.close())
  const config = { ...aws.clientConfig, maxAttempts: 1 }
  const [route53, elb] = [new Route53(config), new ElasticLoadBalancingV2(config)]
  const kops = kopsAccount(aws.account, { cluster: 'prod.example.com', masters: ['i-1'] })
  const Changes = [{ Action: 'CREATE', ResourceRecordSet: aliasSet(NAME, 'A', kops.balancer) }]
  return {
    ...kops,
    aws,
    account: aws.account,
    route53,
    elb,
    classic: new ElasticLoadBalancing(config),
    createAlias: (options = {}) =>
      route53.changeResourceRecordSets(
        { HostedZoneId: kops.zone.id, ChangeBatch: { Changes } },
        options,
      ),
    async statesIn({ arn }) {
      const health = await elb.describeTargetHealth({ TargetGroupArn: arn })
      return health.TargetHealthDescriptions.map((target) => target.TargetHealth.State)
    },
  }
}

t.test('the lab server: zones', async (t) => {
  t.test('ListHostedZonesByName is a cursor, not a filter', async (t) => {
    const { account, route53 } = await lab(t)
    for (const name of ['example.org', 'a.example.com', 'abc.com']) account.addZone(name)
    const page = await route53.listHostedZonesByName({ DNSName: 'example.com', MaxItems: 2 })
    t.same(
      page.HostedZones.map((zone) => zone.Name),
      ['example.com.', 'a.example.com.'],
    )
    t.equal(page.NextDNSName, 'example.org.')
  })

  t.test('a VPC cannot have two private zones of one name', async (t) => {
    const { account } = await lab(t)
    t.throws(() => account.addZone('example.com', ['vpc-1']), { code: 'ConflictingDomainExists' })
    t.ok(account.addZone('example.com', ['vpc-2']))
    t.ok(account.addZone('example.com'))
  })

  t.test('a lock refuses a change, but not an UPSERT that changes nothing', async (t) => {
    const { zone } = await lab(t)
    zone.upsert(plainSet(NAME, 'A', ['10.0.0.1']))
    zone.locks.push({ RecordName: NAME, RecordType: 'A', Comment: 'frozen' })
    t.doesNotThrow(() => zone.upsert(plainSet(NAME, 'A', ['10.0.0.1'])))
    t.throws(() => zone.remove(NAME), /is protected and cannot be changed. frozen/)
  })

  t.test('a name resolves through an alias until the balancer is deleted', async (t) => {
    const { account, balancer, createAlias, zone } = await lab(t)
    account.addZone('example.com').upsert(plainSet(NAME, 'A', ['192.0.2.1']))
    t.same(account.resolve(NAME), [], 'the private zone hides the public one')
    t.same(account.resolve(NAME, 'A', 'vpc-2'), ['192.0.2.1'])
    await createAlias()
    t.same(account.resolve(NAME), balancer.addresses)
    account.deleteBalancer(balancer)
    t.same(account.resolve(NAME), [])
    t.equal(zone.recordsAt(NAME).length, 1, 'the alias dangles')
  })
})

t.test('the lab server: load balancers', async (t) => {
  t.test("an NLB has its region's zone, a /net/ ARN, and a name never used before", async (t) => {
    const { account, balancer, elb } = await lab(t)
    account.deleteBalancer(balancer)
    account.addNetworkBalancer({ name: balancer.name })
    const [described] = (await elb.describeLoadBalancers({})).LoadBalancers
    t.equal(described.CanonicalHostedZoneId, 'Z26RNL4JYFTOTI')
    t.match(described.LoadBalancerArn, ':loadbalancer/net/')
    t.match(described.DNSName, /\.elb\.us-east-1\.amazonaws\.com$/)
    t.not(described.DNSName, balancer.dnsName)
  })

  t.test('an NLB is provisioning first', async (t) => {
    const { account, elb } = await lab(t)
    account.addNetworkBalancer({ name: 'new' })
    const { LoadBalancers } = await elb.describeLoadBalancers({ Names: ['new'] })
    t.equal(LoadBalancers[0].State.Code, 'provisioning')
  })

  t.test('an NLB made without security groups never gets any', async (t) => {
    const { account, balancer } = await lab(t)
    const bare = account.addNetworkBalancer({ name: 'bare' })
    t.throws(() => bare.setSecurityGroups(['sg-1']), { code: 'InvalidConfigurationRequest' })
    balancer.setSecurityGroups(['sg-1'])
    t.same(balancer.securityGroups, ['sg-1'])
  })

  t.test('a target group has one balancer, and protection stops a deletion', async (t) => {
    const { account, balancer, pool } = await lab(t)
    const second = account.addNetworkBalancer({ name: 'second' })
    t.throws(() => second.listen(443, 'TCP', pool), { code: 'TargetGroupAssociationLimit' })
    balancer.deletionProtection = true
    t.throws(() => account.deleteBalancer(balancer), { code: 'OperationNotPermitted' })
  })

  t.test('a target is unused with no listener or in a disabled zone, then initial', async (t) => {
    const { account, balancer, statesIn } = await lab(t)
    const group = account.addTargetGroup('new')
    group.register('i-2')
    group.register('i-3', 'healthy', 'us-east-1f')
    t.same(await statesIn(group), ['unused', 'unused'])
    balancer.listen(8443, 'TCP', group)
    t.same(await statesIn(group), ['initial', 'unused'])
  })

  t.test('a target can be unhealthy, and drains when deregistered', async (t) => {
    const { pool, statesIn } = await lab(t)
    pool.setHealth('unhealthy')
    t.same(await statesIn(pool), ['unhealthy'])
    pool.deregister('i-1')
    t.same(await statesIn(pool), ['draining'])
  })

  t.test('client addresses are preserved for instances, and not for addresses', async (t) => {
    const { account, elb } = await lab(t)
    for (const [type, Value] of Object.entries({ instance: 'true', ip: 'false' })) {
      const TargetGroupArn = account.addTargetGroup(type, type).arn
      const { Attributes } = await elb.describeTargetGroupAttributes({ TargetGroupArn })
      t.same(Attributes, [{ Key: 'preserve_client_ip.enabled', Value }])
    }
  })

  t.test('DescribeTags takes 20 ARNs at most', async (t) => {
    const { account, elb } = await lab(t)
    const arns = Array.from(
      { length: 22 },
      (_, i) => account.addNetworkBalancer({ name: `n${i}` }).arn,
    )
    await t.rejects(elb.describeTags({ ResourceArns: arns }), { name: 'ValidationError' })
    const { TagDescriptions } = await elb.describeTags({ ResourceArns: arns.slice(2) })
    t.equal(TagDescriptions.length, 20)
  })

  t.test('a balancer with no listener has no target groups', async (t) => {
    const { account, elb } = await lab(t)
    const LoadBalancerArn = account.addNetworkBalancer({ name: 'bare' }).arn
    t.same((await elb.describeTargetGroups({ LoadBalancerArn })).TargetGroups, [])
  })

  t.test('a Classic balancer tells its zone', async (t) => {
    const { account, classic } = await lab(t)
    account.addClassicBalancer({ name: 'old' })
    const { LoadBalancerDescriptions } = await classic.describeLoadBalancers({})
    t.has(LoadBalancerDescriptions, [{ CanonicalHostedZoneNameID: 'Z35SXDOTRQ7X7K' }])
  })
})

t.test('the lab server: faults', async (t) => {
  t.test('a refusal writes nothing, ends when asked, and is logged', async (t) => {
    const { aws, createAlias } = await lab(t)
    const codes = {
      throttle: 'Throttling',
      'prior-request': 'PriorRequestNotComplete',
      unavailable: 'ServiceUnavailable',
      deny: 'AccessDenied',
    }
    for (const [fault, name] of Object.entries(codes)) {
      aws.faults.inject(CHANGE, fault, 1)
      await t.rejects(createAlias(), { name })
    }
    await createAlias()
    t.same(
      aws.calls.map(({ action, outcome }) => [action, outcome]),
      [...Object.values(codes), 'ok'].map((outcome) => [CHANGE, outcome]),
    )
  })

  t.test('a lost reply has committed, and a hang has not', async (t) => {
    const { aws, account, createAlias } = await lab(t)
    let commits = 0
    account.onCommit(() => commits++)
    aws.faults.inject(CHANGE, 'hang', 1)
    await t.rejects(createAlias({ abortSignal: AbortSignal.timeout(500) }), { name: 'AbortError' })
    t.equal(commits, 0)
    aws.faults.clear()
    aws.faults.inject(CHANGE, 'lose-reply', 1)
    await t.rejects(createAlias(), { code: 'ECONNRESET' })
    t.equal(commits, 1)
  })

  t.test('a rival can write first', async (t) => {
    const { aws, zone, createAlias } = await lab(t)
    aws.faults.inject(CHANGE, () => zone.upsert(plainSet(NAME, 'A', ['10.0.0.1'])), 1)
    await t.rejects(createAlias(), { message: /already exists/ })
  })

  t.test('a change stays PENDING for as long as asked', async (t) => {
    const { aws, route53, createAlias } = await lab(t)
    aws.route53.pendingMs = Infinity
    const { Id } = (await createAlias()).ChangeInfo
    t.equal((await route53.getChange({ Id })).ChangeInfo.Status, 'PENDING')
    aws.route53.pendingMs = 0
    t.equal((await route53.getChange({ Id })).ChangeInfo.Status, 'INSYNC')
  })

  t.test("a policy's resources and conditions are enforced", async (t) => {
    const { aws, zone, createAlias } = await lab(t)
    const allow = (id, name) => ({
      Statement: [
        {
          Effect: 'Allow',
          Action: CHANGE,
          Resource: `arn:aws:route53:::hostedzone/${id}`,
          Condition: {
            'ForAllValues:StringEquals': { [`${CHANGE}NormalizedRecordNames`]: [name] },
          },
        },
      ],
    })
    for (aws.policy of [allow('ZOTHER', NAME), allow(zone.id, 'other.example.com')]) {
      await t.rejects(createAlias(), { name: 'AccessDenied' })
    }
    aws.policy = allow(zone.id, NAME)
    await t.resolves(createAlias())
  })
})
