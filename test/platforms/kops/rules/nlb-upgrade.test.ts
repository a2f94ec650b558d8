import { nlbUpgrade } from '../../../../src/platforms/kops/rules/nlb-upgrade.js'
import { testRule } from '../../test-rule.js'
import { configured, MANAGED, prod } from '../specs.js'

const nlb = (version, more = '') =>
  prod(`api: { loadBalancer: { class: Network } }\n${more}\nkubernetesVersion: ${version}`)
const NONE = 'topology: { dns: { type: None } }'

testRule(nlbUpgrade, {
  'with records': { before: nlb('1.28.6'), files: nlb('1.29.2 # <- warning') },
  'with DNS None': { before: nlb('1.28.6', NONE), files: nlb('1.29.2 # <- error', NONE) },
  managed: { before: nlb('1.28.6'), files: nlb('1.30.0 # <- error'), settings: MANAGED },
  'only kOps is upgraded': {
    before: nlb('1.28.6'),
    beforeSettings: configured({ kopsVersion: '1.28' }),
    files: nlb('1.28.6 # <- warning'),
    settings: configured({ kopsVersion: '1.29' }),
    message:
      "Crossing kOps 1.29 replaces the API's NLB. Clients that hold the old address lose the API when it goes.",
  },
  'kOps had crossed already': {
    before: nlb('1.28.6'),
    files: nlb('1.29.2'),
    settings: configured({ kopsVersion: '1.29' }),
  },
  Classic: {
    before: prod(`api: { loadBalancer: {} }\nkubernetesVersion: 1.28.6`),
    files: prod(`api: { loadBalancer: {} }\nkubernetesVersion: 1.29.2`),
  },
})
