import { balancerUnhealthy } from '../../../src/dns/rules/balancer-unhealthy.js'
import { testDnsRule } from './test-dns-rule.js'

testDnsRule(
  balancerUnhealthy,
  ['The load balancer api-prod has no healthy target on port 443, of 3 registered.'],
  {
    'one that is not active yet': [
      'balancer: { state: provisioning }',
      'The load balancer api-prod is provisioning, not active.',
    ],
    'an impaired one still routes': ['balancer: { state: active_impaired }'],
    'no listener for the API': [
      'balancer: { ports: [80] }',
      'The load balancer api-prod has no listener on port 443 or 6443.',
    ],
    'a missing name has nothing to lose': ['{ balancer: { failing: true }, records: [] }'],
  },
)
