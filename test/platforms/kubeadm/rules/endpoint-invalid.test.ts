import { endpointInvalid } from '../../../../src/platforms/kubeadm/rules/endpoint-invalid.js'
import { testRule } from '../../test-rule.js'
import { cluster, configMap, init, join, stream } from '../files.js'

const each = (endpoints, mark = '') =>
  Object.fromEntries(
    endpoints.map((endpoint) => [endpoint, cluster(`controlPlaneEndpoint: "${endpoint}" ${mark}`)]),
  )

testRule(endpointInvalid, {
  ...each(['k8s.example.com', 'lb:8443', '10.0.0.1:6443', '[fd00::1]:6443', 'FD00::1', 'lb:']),
  ...each(['${HOST}:6443', '<vip>:6443', 'LOAD_BALANCER_DNS:LOAD_BALANCER_PORT', 'VIP:6443']),
  ...each(['0.0.0.0:6443', '[::]:6443', '[fd00::1]', '10.0.0.300', '10.0.0.1/24'], '# <- error'),
  ...each(['lb:0', 'lb:70000', 'lb:https', ':6443', 'my_lb:6443', 'lb:1:2'], '# <- error'),
  ...each(['K8s.example.com', 'k8s.example.com.:6443', 'a b', '-lb:6443'], '# <- error'),
  'a URL, with the line to write': {
    files: cluster('controlPlaneEndpoint: https://k8s.example.com:6443/ # <- error'),
    message:
      'controlPlaneEndpoint https://k8s.example.com:6443/ is a URL, but kubeadm takes only host:port.',
    remedy: 'Write controlPlaneEndpoint: "k8s.example.com:6443".',
  },
  'inside the ConfigMap': configMap('controlPlaneEndpoint: 0.0.0.0 # <- error'),
  'the key in the wrong case': {
    files: cluster('controlplaneEndpoint: lb:6443 # <- error', { version: 'v1beta1' }),
    message:
      "kubeadm does not read controlplaneEndpoint here. It warns, goes on, and ties the cluster to the first node's address.",
  },
  'the key with a slip': cluster('controlPlainEndpoint: lb:6443 # <- error'),
  'the key as a flag': cluster('control-plane-endpoint: lb:6443 # <- error'),
  'the key under apiServer': cluster(`
    apiServer:
      controlPlaneEndpoint: lb:6443 # <- error`),
  'the key in the InitConfiguration': stream(
    init('controlPlaneEndpoint: lb # <- error'),
    cluster(),
  ),
  'the key in a lone InitConfiguration': init('controlPlaneEndpoint: lb # <- error'),
  'a stray key beside the right one is harmless': stream(
    init('controlPlaneEndpoint: lb'),
    cluster('controlPlaneEndpoint: lb'),
  ),
  'a join target needs its port': join(`
    discovery:
      bootstrapToken: { apiServerEndpoint: k8s.example.com } # <- error`),
  'a sound join target': join('discovery: { bootstrapToken: { apiServerEndpoint: "lb:6443" } }'),
  'a foreign kind in the group': 'apiVersion: kubeadm.k8s.io/v1beta2\nkind: KubeletConfiguration',
})
