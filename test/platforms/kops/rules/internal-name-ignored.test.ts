import { internalNameIgnored } from '../../../../src/platforms/kops/rules/internal-name-ignored.js'
import { testRule } from '../../test-rule.js'
import { configured, prod } from '../specs.js'

const custom = (version, mark, more = '') =>
  prod(`kubernetesVersion: ${version}\nmasterInternalName: control.example.com ${mark}\n${more}`)

testRule(internalNameIgnored, {
  'the default, written out': prod(`
    kubernetesVersion: 1.30.0
    masterInternalName: api.internal.prod.example.com`),
  'before 1.26': custom('1.25.3', '# <- note'),
  'from 1.26': custom('1.26.0', '# <- warning'),
  'kOps has crossed and Kubernetes has not': {
    files: custom('1.25.3', '# <- error'),
    settings: { kopsVersion: '1.26' },
    message:
      "kOps 1.26 replaces control.example.com with api.internal.prod.example.com. The token issuer changes with it, so every service-account token stops working, the CNI's included.",
  },
  'the issuer is pinned': {
    files: custom('1.25.3', '# <- warning', 'kubeAPIServer: { serviceAccountIssuer: "https://x" }'),
    settings: configured({ kopsVersion: '1.26' }),
  },
  'a change crosses it': { before: custom('1.25.3', ''), files: custom('1.26.1', '# <- error') },
  'a change crosses it and drops the field': {
    before: custom('1.25.3', ''),
    files: prod(`kubernetesVersion: 1.26.1 # <- error`),
  },
})
