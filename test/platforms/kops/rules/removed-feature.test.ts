import { removedFeature } from '../../../../src/platforms/kops/rules/removed-feature.js'
import { testRule } from '../../test-rule.js'
import { prod } from '../specs.js'

const classic = (version, mark) =>
  prod(`kubernetesVersion: ${version}\napi: { loadBalancer: {} } ${mark}`)

testRule(removedFeature, {
  'Classic on 1.34': classic('1.34.0', '# <- note'),
  'Classic on 1.35': classic('v1.35.0', '# <- warning'),
  'Classic on 1.37': {
    files: classic('1.34.0', '# <- error'),
    settings: { kopsVersion: '1.37.0' },
    message: 'The API balancer is Classic, which kOps refuses from 1.37.',
  },
  gossip: prod(`kubernetesVersion: 1.37.0`, { name: 'prod.k8s.local # <- error' }),
  '.k8s.local with DNS None is not gossip': prod(
    `kubernetesVersion: 1.37.0\ntopology: { dns: { type: None } }`,
    { name: 'prod.k8s.local' },
  ),
  'other clouds have no classes': prod(`
    kubernetesVersion: 1.37.0
    cloudProvider: gce
    api: { loadBalancer: {} }`),
})
