import { endpointMissing } from '../../../../src/platforms/kubeadm/rules/endpoint-missing.js'
import { testRule } from '../../test-rule.js'
import { controlPlane } from '../../cluster-api/objects.js'
import { cluster, configMap, firstNode, init, join, node, secondNode, stream } from '../files.js'

const without = (severity) => cluster('', { mark: `# <- ${severity}` })

testRule(endpointMissing, {
  'one node only cannot grow': without('note'),
  'an empty endpoint is none': cluster(`controlPlaneEndpoint: ""`, { mark: '# <- note' }),
  'an endpoint is set': cluster('controlPlaneEndpoint: k8s.example.com'),
  'a placeholder may be one': stream(cluster('controlPlaneEndpoint: ${API}'), secondNode),
  'a second control-plane node joins': {
    files: { 'init.yaml': stream(firstNode, without('error')), 'join.yaml': secondNode },
    message:
      'No controlPlaneEndpoint is set although there are 2 control-plane nodes. kubeadm refuses to join another, and every client depends on the first.',
  },
  'a join implies a first node': stream(without('error'), join('controlPlane: {}')),
  'a worker joins': stream(firstNode, without('note'), join('nodeRegistration: { name: w }')),
  'the join is in another folder': {
    files: { 'a/init.yaml': without('note'), 'b/join.yaml': secondNode },
  },
  'the join may belong to either of two clusters': {
    files: { 'a.yaml': without('note'), 'b.yaml': without('note'), 'join.yaml': secondNode },
  },
  "one machine's init and join files": stream(
    without('note'),
    init('localAPIEndpoint: { advertiseAddress: 10.0.1.11 }'),
    join('controlPlane: { localAPIEndpoint: { advertiseAddress: 10.0.1.11 } }'),
  ),
  "one machine's init file and Node": stream(without('note'), init(), node('a', '10.0.1.11')),
  'a running cluster with two control-plane Nodes': {
    files: {
      'configmaps/kubeadm-config': configMap('', '# <- error'),
      'nodes/a': node('a', '10.0.1.11'),
      'nodes/b': node('b', '10.0.1.12', 'master'),
    },
    settings: { running: true },
  },
  'worker Nodes do not count': stream(
    configMap('', '# <- note'),
    node('a', '10.0.1.11'),
    node('b', '10.0.1.12', 'worker'),
  ),
  'a KubeadmControlPlane takes it from its Cluster': controlPlane('clusterConfiguration: {}'),
  'the ClusterConfiguration is unseen': stream(firstNode, secondNode),
  'a misspelt key has its own rule': stream(cluster('controlplaneEndpoint: a.b'), secondNode),
})
