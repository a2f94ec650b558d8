import { zoneUnclear } from '../../../src/dns/rules/zone-unclear.js'
import { testDnsRule } from './test-dns-rule.js'

testDnsRule(
  zoneUnclear,
  [
    'Several hosted zones could hold api.internal.prod.example.com: Z1 (example.com, private) and Z2 (example.com, public).',
  ],
  {
    "another VPC's zone does not count": [
      'otherZones: [{ id: Z2, name: example.com, vpc: vpc-9 }]',
    ],
    'the most specific zone is chosen': ['otherZones: [{ id: Z2, name: com }]'],
    'an id that does not exist': [
      'flags: { zone-id: Z9 }',
      'This AWS account has no hosted zone Z9.',
    ],
    'a zone of another domain': [
      '{ flags: { zone-id: Z2 }, otherZones: [{ id: Z2, name: ample.com }] }',
      'api.internal.prod.example.com lies outside the hosted zone Z2 (ample.com, public).',
    ],
    'a zone that shadows the chosen one': [
      '{ flags: { zone-id: Z1 }, otherZones: [{ id: Z2, name: prod.example.com, vpc: vpc-1 }] }',
      'api.internal.prod.example.com is answered by the hosted zone Z2 (prod.example.com, private), which is more specific than Z1.',
    ],
  },
)
