import { foreignRecord } from '../../../src/dns/rules/foreign-record.js'
import { testDnsRule } from './test-dns-rule.js'

testDnsRule(
  foreignRecord,
  [
    "api.internal.prod.example.com leads to proxy.example.net, which is not this cluster's load balancer.",
  ],
  {
    'an unlisted balancer that still resolves': [
      '{ records: [{ type: A, alias: other.elb.us-east-1.amazonaws.com }], otherHosts: [other.elb.us-east-1.amazonaws.com] }',
      "api.internal.prod.example.com leads to other.elb.us-east-1.amazonaws.com, which is not this cluster's load balancer.",
    ],
    "a deleted balancer is nobody's": [
      'records: [{ type: A, alias: other.elb.us-east-1.amazonaws.com }]',
    ],
    "a CNAME to the cluster's own balancer": [
      'records: [{ type: CNAME, values: [API-prod.elb.us-east-1.amazonaws.com.] }]',
    ],
    'a routing policy': [
      'records: [{ type: A, values: [10.0.1.1], weight: 5 }]',
      'api.internal.prod.example.com has a routing policy.',
    ],
    "external-dns's owner record": [
      'records: [{ name: a-api.internal.prod.example.com, type: TXT, values: [\'"heritage=external-dns"\'] }]',
      'external-dns owns api.internal.prod.example.com, by the TXT record a-api.internal.prod.example.com, and would rewrite or delete the alias.',
    ],
    'the owner record that kOps makes': [
      'records: [{ type: TXT, values: [\'"heritage=external-dns,external-dns/owner=kops"\'] }]',
      'external-dns owns api.internal.prod.example.com, by the TXT record api.internal.prod.example.com, and would rewrite or delete the alias.',
    ],
    'any other TXT record': ['records: [{ type: TXT, values: [\'"hello"\'] }]'],
    'a lock': [
      'lockedTypes: [A, TXT]',
      'Route 53 protects the A record of api.internal.prod.example.com against changes.',
    ],
  },
)
