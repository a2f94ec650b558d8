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
    "a more specific public zone, which the VPC's private one outranks": [
      'otherZones: [{ id: Z2, name: prod.example.com }]',
      'Several hosted zones could hold api.internal.prod.example.com: Z2 (prod.example.com, public) and Z1 (example.com, private).',
    ],
    'it does not shadow the private one': [
      '{ flags: { zone-id: Z1 }, otherZones: [{ id: Z2, name: prod.example.com }] }',
    ],
    'the id of the twin that dns-controller does not write to': [
      '{ flags: { zone-id: Z2 }, otherZones: [{ id: Z2, name: example.com }] }',
      'Pods claim api.internal.prod.example.com, but dns-controller has not published it in Z2 (example.com, public), so it may be writing to Z1 (example.com, private).',
    ],
    'a held name that has gone missing is no doubt about the zone': [
      '{ held: true, flags: { zone-id: Z1 }, otherZones: [{ id: Z2, name: example.com }], records: [] }',
    ],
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
