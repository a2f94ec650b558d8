import { balancerUnclear } from '../../../src/dns/rules/balancer-unclear.js'
import { testDnsRule } from './test-dns-rule.js'

testDnsRule(
  balancerUnclear,
  ['The load balancers api-prod and api-prod-copy all match, and none is newer than the others.'],
  {
    'a revision tells them apart': ['otherBalancers: [{ name: api-new, revision: 5 }]'],
    'Network outranks Classic': ['otherBalancers: [{ name: api-old, class: classic }]'],
    'kOps ignores a revision that is no number': [
      'otherBalancers: [{ name: api-odd, revision: soon }]',
    ],
    "the bastion's balancer does not match": [
      'balancer: { tags: { Name: bastion.prod.example.com, KubernetesCluster: prod.example.com } }',
      'No Network or Classic load balancer in this region has the tags Name=api.prod.example.com and KubernetesCluster=prod.example.com.',
    ],
    'a name that no balancer has': [
      'flags: { load-balancer: api-prd }',
      'No Network or Classic load balancer in this region is named api-prd.',
    ],
  },
)
