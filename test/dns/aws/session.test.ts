import t from 'tap'
import { AwsError } from '../../../lab/aws/error.js'
import { freePort } from '../../../lab/ports.js'
import { awsPorts } from '../../../src/dns/aws/index.js'
import { Denied, Throttled, Unreachable } from '../../../src/dns/ports.js'
import { failureOf, labAccount, NAME } from './lab.js'

/** One way to make each call. */
function everyCall({ route53, balancers, zone, balancer }) {
  const network = { id: balancer.arn, class: 'network' }
  const alias = { name: NAME, types: ['A'], target: balancer }
  const elb = (name) => `elasticloadbalancing:Describe${name}`
  return Object.entries({
    'route53:ListHostedZones': () => route53.zones(),
    'route53:GetHostedZone': () => route53.zone(zone.id),
    'route53:ListResourceRecordSets': () => route53.records(zone.id, NAME),
    'route53:ListResourceRecordSetProtections': () => route53.lockedTypes(zone.id, NAME),
    'route53:ChangeResourceRecordSets': () => route53.swap(zone.id, [], alias),
    'route53:GetChange': () => route53.isInSync('C1'),
    [elb('LoadBalancers')]: () => balancers.list(),
    [elb('Tags')]: () => balancers.tags([network]),
    [elb('Listeners')]: () => balancers.listeners(network),
    [elb('TargetHealth')]: () => balancers.listeners(network),
    [elb('TargetGroupAttributes')]: () => balancers.listeners(network),
    [elb('InstanceHealth')]: () => balancers.listeners({ id: 'old', class: 'classic' }),
    'ec2:DescribeSecurityGroups': () => balancers.ingress(balancer.securityGroups),
  })
}

t.test('a call to AWS', async (t) => {
  t.test('names the missing permission when it is denied', async (t) => {
    const lab = await labAccount(t)
    lab.account.addClassicBalancer({ name: 'old' })
    for (const [action, call] of everyCall(lab)) {
      lab.aws.faults.clear()
      lab.aws.faults.inject(action, 'deny')
      const error = await failureOf(call())
      t.type(error, Denied)
      t.match(error.message, `The permission ${action} is missing`)
      t.match(error.message, 'fairlead dns iam-policy')
    }
  })

  t.test('ends at its deadline when AWS hangs', async (t) => {
    const lab = await labAccount(t, { session: { deadlineMs: 300 } })
    lab.aws.faults.inject('', 'hang')
    for (const error of await Promise.all(everyCall(lab).map(([, call]) => failureOf(call())))) {
      t.type(error, Unreachable)
      t.match(error.message, /^AWS did not answer \w+:\w+ \(no reply in 0.3 s\)/)
    }
  })

  t.test('is not sent once its deadline has passed while credentials were sought', async (t) => {
    const { aws, zone, balancer } = await labAccount(t)
    let provide
    const sought = new Promise((resolve) => (provide = resolve))
    const client = { ...aws.clientConfig, credentials: () => sought }
    const { route53 } = awsPorts({ client, deadlineMs: 200 })
    const alias = { name: NAME, types: ['A'], target: balancer }
    t.type(await failureOf(route53.swap(zone.id, [], alias)), Unreachable)
    provide(aws.clientConfig.credentials)
    await awsPorts({ client }).route53.zones()
    t.same(
      aws.calls.map(({ action }) => action),
      ['route53:ListHostedZones'],
    )
  })

  t.test('tries again after one dead connection', async (t) => {
    const { aws, route53 } = await labAccount(t, { session: { deadlineMs: 4000 } })
    aws.faults.inject('', 'hang', 1)
    t.equal((await route53.zones()).length, 1)
  })

  t.test('tells throttling from an outage, and is counted', async (t) => {
    const counted = []
    const onCall = (action, result) => counted.push(`${action} ${result}`)
    const { aws, route53 } = await labAccount(t, { session: { onCall } })
    aws.faults.inject('', 'throttle', 3)
    aws.faults.inject('', 'unavailable', 3)
    t.type(await failureOf(route53.zones()), Throttled)
    t.equal((await failureOf(route53.zones())).constructor, Unreachable)
    await route53.zones()
    t.same(
      counted,
      ['error', 'error', 'ok'].map((result) => `route53:ListHostedZones ${result}`),
    )
  })

  t.test('blames the credentials, not a permission, when they are at fault', async (t) => {
    const { aws, route53 } = await labAccount(t)
    const refusals = [
      new AwsError('ExpiredToken', 'The security token included in the request is expired', 403),
      new AwsError('AccessDenied', 'Not authorized to perform sts:AssumeRoleWithWebIdentity', 403),
    ]
    for (const refusal of refusals) {
      aws.faults.inject('', refusal, 1)
      await t.rejects(route53.zones(), { message: /^No usable AWS credentials for route53:/ })
    }
  })

  t.test('says when nothing listens', async (t) => {
    const { aws } = await labAccount(t)
    const client = { ...aws.clientConfig, endpoint: `http://127.0.0.1:${await freePort()}` }
    const message = /did not answer route53:ListHostedZones \(connect ECONNREFUSED/
    await t.rejects(awsPorts({ client }).route53.zones(), { message })
  })
})
