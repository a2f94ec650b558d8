import { portClash } from '../../../../src/platforms/kubeadm/rules/port-clash.js'
import { testRule } from '../../test-rule.js'
import { controlPlane } from '../../cluster-api/objects.js'
import { cluster, configMap, init, join, stream } from '../files.js'

const binds = (port) => init(`localAPIEndpoint: { bindPort: ${port} }`)
const SECURE = `apiServer: { extraArgs: { secure-port: '443' } }`

testRule(portClash, {
  'secure-port differs from bindPort': {
    files: stream(binds(6443), cluster(`${SECURE} # <- error`, { version: 'v1beta3' })),
    message:
      'secure-port makes the API server listen on 443, but its probes and kubeconfigs use bindPort, which is 6443.',
  },
  'and from its default, in a list of flags': cluster(`
    apiServer:
      extraArgs:
        - name: secure-port
          value: '443' # <- error`),
  'both agree': { files: { 'init.yaml': binds(443), 'cluster.yaml': cluster(SECURE) } },
  'a joining node is left on the default': stream(
    binds(443),
    cluster(`${SECURE} # <- error`),
    join('controlPlane: {}'),
  ),
  'either of two init files may be the one': {
    files: { 'a.yaml': binds(443), 'b.yaml': binds(6443), 'cluster.yaml': cluster(SECURE) },
  },
  'bindPort is a placeholder': stream(binds('$PORT'), cluster(SECURE)),
  'the ConfigMap does not hold bindPort': configMap(SECURE),
  'a Cluster may set the port of a KubeadmControlPlane': controlPlane(
    `clusterConfiguration: { ${SECURE} }`,
  ),
  'the endpoint may have any port': stream(binds(6443), cluster('controlPlaneEndpoint: lb:8443')),
  "etcd's port": {
    files: `${binds(2379)} # <- error`,
    message: 'bindPort 2379 is the port of etcd, so one of the two cannot start.',
  },
  "the kubelet's port in a KubeadmControlPlane": controlPlane(`
    joinConfiguration:
      controlPlane: { localAPIEndpoint: { bindPort: 10250 } } # <- error`),
})
