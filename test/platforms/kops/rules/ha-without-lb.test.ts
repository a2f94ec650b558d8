import { haWithoutLb } from '../../../../src/platforms/kops/rules/ha-without-lb.js'
import { testRule } from '../../test-rule.js'
import { group, masters, prod } from '../specs.js'

const MIXED = 'subnets: [{ name: a, type: Public }, { name: b, type: Private }]'
const ETCD = 'etcdClusters: [{ name: main, etcdMembers: [{ name: a }, { name: b }, { name: c }] }]'

testRule(haWithoutLb, {
  'three masters behind DNS': {
    files: prod(`api: { dns: {} } # <- warning`) + masters(3),
    message:
      '3 API servers share api.internal.prod.example.com with no load balancer, so a dead one stays in the record.',
  },
  'one master': prod(`api: { dns: {} }`) + masters(1),
  'masters in public subnets get no balancer': prod(`api: {} # <- warning\n${MIXED}`) + masters(3),
  'masters in private subnets get one':
    prod(MIXED) + group('m', 'role: Master, minSize: 3, subnets: [b]'),
  'without the groups, mixed subnets decide nothing': prod(`${MIXED}\n${ETCD}`),
  'up to 1.27 the topology decides': prod(
    `kubernetesVersion: 1.27.1\ntopology: { masters: private }\n${ETCD}`,
  ),
  'the masters have a balancer of their own':
    prod(`api: { dns: {} }`) +
    group('m', 'role: Master, minSize: 3, externalLoadBalancers: [{ loadBalancerName: x }]'),
  "the workers' balancer is not the API's":
    prod(`api: { dns: {} } # <- warning`) +
    masters(3) +
    group('n', 'role: Node, externalLoadBalancers: [{ loadBalancerName: x }]'),
  'the zones of v1alpha1 are public by default': prod(
    `api: {} # <- warning\nzones: [{ name: a }]\n${ETCD}`,
    { version: 'kops/v1alpha1' },
  ),
})
