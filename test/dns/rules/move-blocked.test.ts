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
    'an older balancer': [
      '{ held: true, otherBalancers: [{ name: api-old, class: classic, failing: true }] }',
    ],
  },
)
