import { rules } from '../../../src/catalog.js'
import { testRule } from '../test-rule.js'
import { prod } from './specs.js'

const classic = (version, rest = '') =>
  prod(`kubernetesVersion: ${version}\napi: { loadBalancer: {} } ${rest}`)

testRule(
  rules.find(({ id }) => id === 'lb/classic-tls-check'),
  {
    'kOps on Kubernetes 1.30': classic('1.30.0', '# <- error'),
    'kOps on Kubernetes 1.29': classic('1.29.9'),
    'kOps on an unknown version': classic('$VERSION'),
    'kOps with an RSA suite': classic(
      '1.30.0',
      '\nkubeAPIServer: { tlsCipherSuites: [TLS_RSA_WITH_AES_128_GCM_SHA256] }',
    ),
  },
)
