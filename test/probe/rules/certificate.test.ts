import { certificate } from '../../../src/probe/rules/certificate.js'
import { CERTIFICATE, testRule } from '../test-rule.js'

const seen = (change, authority = 'ca.crt') => ({
  authority,
  addresses: ['10.0.0.1', '10.0.0.2'].map((address) => ({
    address,
    certificate: { ...CERTIFICATE, ...change },
  })),
})
const AT = 'The certificate at 10.0.0.1, 10.0.0.2'

testRule(certificate, {
  'the wrong name, once for both addresses': [
    seen({ coversName: false, names: ['a', 'b'] }),
    `error: ${AT} does not cover api.example.com, only a, b.`,
  ],
  'another CA': [
    seen({ distrust: 'unknown issuer' }),
    `error: ${AT} comes from kubernetes, and ca.crt does not vouch for it (unknown issuer).`,
  ],
  'no CA to hold it against': [seen({ distrust: 'unknown issuer' }, null)],
  'thirty days left': [seen({ expires: '2026-07-01T00:00:00Z' })],
  'less than that': [
    seen({ expires: '2026-06-30T12:00:00Z' }),
    `warning: ${AT} expires on 2026-06-30, within 30 days.`,
  ],
  expired: [
    seen({ expires: '2026-05-31T00:00:00Z', distrust: 'cert has expired' }),
    `error: ${AT} expired on 2026-05-31.`,
  ],
})
