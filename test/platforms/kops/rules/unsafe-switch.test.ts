import { unsafeSwitch } from '../../../../src/platforms/kops/rules/unsafe-switch.js'
import { testRule } from '../../test-rule.js'
import { configured, MANAGED, prod, v1alpha3 } from '../specs.js'

const OFF = 'api: { loadBalancer: {} }'
const ON = 'api: { loadBalancer: { useForInternalApi: true } }'
const BOTH = 'api: { dns: {}, loadBalancer: {} }'
const NONE = '\ntopology: { dns: { type: None } }'

testRule(unsafeSwitch, {
  'the flag is turned on': {
    before: prod(OFF),
    files: prod(`${ON} # <- error`),
    message:
      'Turning useForInternalApi on in a live cluster makes dns-controller delete api.internal.prod.example.com when the last master rolls.',
  },
  'while fairlead holds the name': { before: prod(OFF), files: prod(ON), settings: MANAGED },
  'with no records': { before: prod(OFF + NONE), files: prod(ON + NONE) },
  'a new cluster is not a switch': {
    before: prod(OFF, { name: 'other.example.com' }),
    files: prod(ON),
  },
  'nor is a new apiVersion': {
    before: prod(ON),
    files: v1alpha3(`api: { loadBalancer: { useForInternalAPI: true } }`),
  },
  'a balancer replaces api.dns': {
    before: prod(`api: { dns: {} }`),
    files: prod(`${OFF} # <- error`),
  },
  'the file moved': {
    before: { 'a.yaml': prod(OFF) },
    files: { 'b/c.yaml': prod(`${ON} # <- error`) },
  },
  'api.dns goes from beside the balancer': {
    before: prod(BOTH),
    files: prod(`${OFF} # <- error`),
    settings: MANAGED,
  },
  'once fairlead holds the public name': {
    before: prod(BOTH),
    files: prod(OFF),
    settings: configured({ managed: ['api.prod.example.com'] }),
  },
  'the balancer is added beside api.dns': { before: prod(`api: { dns: {} }`), files: prod(BOTH) },
})
