import { moveBlocked } from '../../../src/dns/rules/move-blocked.js'
import { testDnsRule } from './test-dns-rule.js'

testDnsRule(
  moveBlocked,
  [
    'api.internal.prod.example.com still leads to api-prod, and cannot move to api-prod-new, because of dns/hairpin.',
  ],
  {
    'a newer balancer with no healthy target': [
      '{ held: true, otherBalancers: [{ name: api-new, revision: 1, state: provisioning }] }',
      'api.internal.prod.example.com still leads to api-prod, and cannot move to api-new, because of dns/balancer-unhealthy.',
    ],
    'the flag keeps the name on a balancer that kOps has replaced': [
      '{ held: true, flags: { load-balancer: api-prod }, otherBalancers: [{ name: api-new, revision: 1 }] }',
      'api.internal.prod.example.com is kept on api-prod by --load-balancer, and kOps has replaced that with api-new.',
    ],
    "the flag names a balancer that is not kOps's to prune": [
      '{ held: true, flags: { load-balancer: api-prod }, balancer: { tags: {} }, otherBalancers: [{ name: api-new, revision: 1 }] }',
    ],
    'an older balancer': [
      '{ held: true, otherBalancers: [{ name: api-old, class: classic, failing: true }] }',
    ],
  },
)
