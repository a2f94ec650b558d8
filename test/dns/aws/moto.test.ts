// Our server and our adapters could share a mistake about the wire format. moto is a second
// opinion on that, and on nothing else: it is far more lenient than Route 53.
import { EC2 } from '@aws-sdk/client-ec2'
import { ElasticLoadBalancing } from '@aws-sdk/client-elastic-load-balancing'
import { ElasticLoadBalancingV2 } from '@aws-sdk/client-elastic-load-balancing-v2'
import { Route53 } from '@aws-sdk/client-route-53'
import t from 'tap'
import { plainSet } from '../../../lab/aws/record-set.js'
import { freePort } from '../../../lab/ports.js'
import { start } from '../../../lab/process.js'
import { needs } from '../../../lab/programs.js'
import { awsPorts } from '../../../src/dns/aws/index.js'
import { ADDRESSES, CLUSTER, NAME } from './lab.js'

const Tags = [{ Key: 'Name', Value: `api.${CLUSTER}` }]

async function startMoto(t) {
  const port = await freePort()
  const moto = start('moto_server', ['--host', '127.0.0.1', '--port', String(port)], {
    env: { MOTO_EC2_LOAD_DEFAULT_AMIS: 'false', AWS_EC2_METADATA_DISABLED: 'true' },
  })
  t.teardown(() => moto.stop())
  await moto.waitFor(/Running on/)
  const credentials = { accessKeyId: 'lab', secretAccessKey: 'lab' }
  return { endpoint: `http://127.0.0.1:${port}`, region: 'us-east-1', credentials }
}

async function createBalancers(client) {
  const ec2 = new EC2(client)
  const [{ SubnetId, VpcId }] = (await ec2.describeSubnets({})).Subnets
  const { GroupId } = await ec2.createSecurityGroup({ GroupName: 'api', Description: 'api', VpcId })
  const https = { IpProtocol: 'tcp', FromPort: 443, ToPort: 443 }
  const IpPermissions = [{ ...https, IpRanges: [{ CidrIp: '10.0.0.0/8' }] }]
  await ec2.authorizeSecurityGroupIngress({ GroupId, IpPermissions })

  const shared = { Subnets: [SubnetId], SecurityGroups: [GroupId], Scheme: 'internal', Tags }
  const Listeners = [{ Protocol: 'TCP', LoadBalancerPort: 443, InstancePort: 443 }]
  const classic = { ...shared, LoadBalancerName: 'old', Listeners }
  await new ElasticLoadBalancing(client).createLoadBalancer(classic)

  const elb = new ElasticLoadBalancingV2(client)
  const tcp = { Protocol: 'TCP', Port: 443 }
  const made = await elb.createLoadBalancer({ ...shared, Name: 'api', Type: 'network' })
  const group = await elb.createTargetGroup({ ...tcp, Name: 'tcp', VpcId, TargetType: 'ip' })
  const [{ TargetGroupArn }] = group.TargetGroups
  await elb.registerTargets({ TargetGroupArn, Targets: [{ Id: ADDRESSES[0] }] })
  await elb.createListener({
    ...tcp,
    LoadBalancerArn: made.LoadBalancers[0].LoadBalancerArn,
    DefaultActions: [{ Type: 'forward', TargetGroupArn }],
  })
  return VpcId
}

async function createZone(client, VPCId) {
  const route53 = new Route53(client)
  const { HostedZone } = await route53.createHostedZone({
    Name: 'example.com',
    CallerReference: 'smoke',
    VPC: { VPCId, VPCRegion: client.region },
    HostedZoneConfig: { Comment: 'smoke', PrivateZone: true },
  })
  const Changes = [{ Action: 'CREATE', ResourceRecordSet: plainSet(`${NAME}.`, 'A', ADDRESSES) }]
  await route53.changeResourceRecordSets({ HostedZoneId: HostedZone.Id, ChangeBatch: { Changes } })
}

t.test('every call of the adapters works on moto', needs('moto_server'), async (t) => {
  const client = await startMoto(t)
  const { route53, balancers } = awsPorts({ client, deadlineMs: 120_000 })
  const vpcId = await createBalancers(client)
  await createZone(client, vpcId)

  const [network, classic] = await balancers.list()
  t.has(network, { name: 'api', class: 'network', internal: true, vpcId })
  t.has(classic, { name: 'old', class: 'classic', internal: true, vpcId })
  const tags = await balancers.tags([network, classic])
  t.same([...tags.values()], Array(2).fill({ Name: `api.${CLUSTER}` }))
  t.has(await balancers.listeners(classic), [{ port: 443, protocol: 'TCP' }])
  t.has(await balancers.listeners(network), [
    { port: 443, protocol: 'TCP', targets: [{ id: ADDRESSES[0], healthy: true }] },
  ])
  t.has(await balancers.ingress(network.securityGroupIds), [{ cidrs: ['10.0.0.0/8'] }])

  const [{ id }] = await route53.zones()
  t.has(await route53.zone(id), { name: 'example.com', private: true, vpcIds: [vpcId] })
  t.same(await route53.lockedTypes(id, NAME), [])
  const before = await route53.records(id, NAME)
  t.has(before, [{ values: ADDRESSES, hasRoutingPolicy: false }])
  const change = await route53.swap(id, before, { name: NAME, types: ['A'], target: network })
  t.ok(await route53.isInSync(change))
  const { dnsName, zoneId } = network
  t.has(await route53.records(id, NAME), [{ values: [], alias: { dnsName, zoneId } }])
})
