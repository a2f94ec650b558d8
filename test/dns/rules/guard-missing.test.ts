import { guardMissing } from '../../../src/dns/rules/guard-missing.js'
import { testDnsRule } from './test-dns-rule.js'

testDnsRule(
  guardMissing,
  [
    "fairlead's webhook is not ready on master-1, master-2 and master-3.",
    "The API server does not reach fairlead's webhook: connection refused",
  ],
  {
    'no pod claims the name': [
      '{ webhook: down, masters: { master-1: { pod: false }, master-2: { pod: false }, master-3: { pod: false } } }',
    ],
  },
)
