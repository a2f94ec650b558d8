import { otherClaimant } from '../../../src/dns/rules/other-claimant.js'
import { testDnsRule } from './test-dns-rule.js'

testDnsRule(
  otherClaimant,
  [
    'The Service default/ingress claims api.internal.prod.example.com, so dns-controller would overwrite the alias.',
  ],
  {
    'in a list, under the external key': [
      "services: [{ name: web, annotations: { dns.alpha.kubernetes.io/external: 'a.example.com, api.internal.prod.example.com.' } }]",
      'The Service default/web claims api.internal.prod.example.com, so dns-controller would overwrite the alias.',
    ],
  },
)
