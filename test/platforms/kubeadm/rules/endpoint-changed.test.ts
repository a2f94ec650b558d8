import { endpointChanged } from '../../../../src/platforms/kubeadm/rules/endpoint-changed.js'
import { testRule } from '../../test-rule.js'
import { controlPlane } from '../../cluster-api/objects.js'
import { cluster, configMap, init, stream } from '../files.js'

const at = (endpoint, sans = '') =>
  `apiServer: { certSANs: [${sans}] }\ncontrolPlaneEndpoint: ${endpoint}`
const before = cluster(at('old.example.com:6443'))

testRule(endpointChanged, {
  'to a host in no certificate': {
    before,
    files: cluster(at('new.example.com:6443 # <- error', 'new.example.com')),
    message:
      "controlPlaneEndpoint changes from old.example.com:6443 to new.example.com:6443, and the running API servers' certificates do not cover new.example.com. Nodes that use it will fail to connect.",
  },
  'to a host that was a SAN': {
    before: cluster(at('old.example.com', 'new.example.com')),
    files: cluster(at('new.example.com # <- warning', 'old.example.com')),
  },
  'to another port': { before, files: cluster(at('old.example.com:443 # <- warning')) },
  'through bindPort': {
    before,
    files: stream(
      init('localAPIEndpoint: { bindPort: 443 }'),
      cluster(at('old.example.com # <- warning')),
    ),
  },
  'the default port is left out': { before, files: cluster(at('old.example.com')) },
  'it goes': { before, files: cluster('', { mark: '# <- error' }) },
  'a first one is set': { before: cluster(), files: before },
  'a malformed one is mended': { before: cluster(at('https://old.example.com')), files: before },
  'it becomes a placeholder': { before, files: cluster(at('$API')) },
  'the file moves': { before: { 'a.yaml': before }, files: { 'prod/b.yaml': before } },
  'the file is deleted': { before, files: {} },
  'in the ConfigMap': {
    before: configMap(at('10.0.0.1')),
    files: configMap(at('10.0.0.2 # <- error')),
  },
  'a SAN is dropped': {
    before: cluster(at('lb', 'a.example.com, b.example.com')),
    files: cluster(`
      controlPlaneEndpoint: lb
      apiServer: { certSANs: [a.example.com] } # <- warning`),
    message:
      'b.example.com is no longer in apiServer.certSANs. Clients that use it will fail once the certificate is next issued.',
  },
  'a dropped SAN is still covered': {
    before: cluster(at('lb', 'lb, a.example.com')),
    files: cluster(at('lb', '"*.example.com"')),
  },
  "a KubeadmControlPlane falls back on its Cluster's": {
    before: controlPlane('clusterConfiguration: { controlPlaneEndpoint: lb }'),
    files: controlPlane(),
  },
})
