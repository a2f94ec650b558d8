import { ipFamily } from '../../../src/dns/rules/ip-family.js'
import { testDnsRule } from './test-dns-rule.js'

testDnsRule(
  ipFamily,
  ['api.internal.prod.example.com has IPv6 addresses, and the load balancer api-prod has none.'],
  {
    "kOps's AAAA alias to an IPv4 balancer": [
      'records: [{ type: AAAA, alias: api-prod.elb.us-east-1.amazonaws.com }]',
    ],
  },
)
