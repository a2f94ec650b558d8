import { unmanageable } from '../../../../src/platforms/kops/rules/unmanageable.js'
import { testRule } from '../../test-rule.js'
import { configured, MANAGED, prod, v1alpha3 } from '../specs.js'

testRule(unmanageable, {
  'external-dns': {
    files: prod(`externalDns: { provider: external-dns } # <- error`),
    settings: MANAGED,
    message:
      'fairlead.yaml marks this cluster managed, but external-dns owns its name and would delete the alias.',
  },
  'external-dns in v1alpha3': {
    files: v1alpha3(`externalDNS: { provider: external-dns } # <- error`),
    settings: MANAGED,
  },
  'DNS None': { files: prod(`topology: { dns: { type: None } } # <- error`), settings: MANAGED },
  gossip: {
    files: prod(`api: {}`, { name: 'prod.k8s.local # <- error' }),
    settings: configured({ managed: ['api.internal.prod.k8s.local'] }, 'prod.k8s.local'),
  },
  'dns-controller': { files: prod(`api: {}`), settings: MANAGED },
  'not managed': prod(`externalDns: { provider: external-dns }`),
})
