import { endpointIsNode } from '../../../../src/platforms/kubeadm/rules/endpoint-is-node.js'
import { testRule } from '../../test-rule.js'
import { cluster, configMap, firstNode, init, join, node, secondNode, stream } from '../files.js'

const endpoint = (text) => cluster(`controlPlaneEndpoint: ${text}`)

testRule(endpointIsNode, {
  'the only node': stream(firstNode, endpoint('10.0.1.11:6443 # <- warning')),
  'by its name': stream(firstNode, endpoint('cp-1 # <- warning')),
  'one of two': {
    files: { 'a.yaml': stream(firstNode, endpoint('10.0.1.12 # <- error')), 'b.yaml': secondNode },
    message:
      'The endpoint 10.0.1.12 is one of the 2 control-plane nodes. When that one is down, no client reaches the others.',
  },
  'one of the Nodes': stream(
    configMap('controlPlaneEndpoint: 10.0.1.11:6443 # <- error'),
    node('a', '10.0.1.11'),
    node('b', '10.0.1.12'),
  ),
  'a balancer': stream(firstNode, secondNode, endpoint('10.0.1.100')),
  'a proxy on each node': stream(
    init('nodeRegistration: { name: localhost }'),
    endpoint('localhost'),
  ),
  'an address that two nodes advertise': stream(
    firstNode,
    endpoint('10.0.1.11'),
    join(`
      nodeRegistration: { name: cp-2 }
      controlPlane: { localAPIEndpoint: { advertiseAddress: 10.0.1.11 } }`),
  ),
  'an address that keepalived moves': {
    files: {
      'kubeadm.yaml': stream(firstNode, secondNode, endpoint('10.0.1.11')),
      'keepalived.conf': 'vrrp_instance api {\n virtual_ipaddress { 10.0.1.11/24 }\n}',
    },
  },
})
