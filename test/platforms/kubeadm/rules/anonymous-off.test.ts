import { anonymousOff } from '../../../../src/platforms/kubeadm/rules/anonymous-off.js'
import { testRule } from '../../test-rule.js'
import { controlPlane, controlPlaneTemplate } from '../../cluster-api/objects.js'
import { cluster, configMap, init, node, stream } from '../files.js'

const flag = (value) => `apiServer: { extraArgs: { anonymous-auth: ${value} } }`
const OFF = flag(`'false'`)

testRule(anonymousOff, {
  'in a map': {
    files: cluster(`${OFF} # <- error`, { version: 'v1beta2' }),
    message:
      'With anonymous-auth=false the health paths answer 401, so the kubelet keeps restarting the API server.',
  },
  'without quotes': cluster(`${flag('false')} # <- error`),
  on: cluster(flag(`'true'`)),
  'a placeholder': cluster(flag('"${ANONYMOUS}"')),
  'the last of a list wins': configMap(`
    apiServer:
      extraArgs:
        - { name: anonymous-auth, value: 'true' }
        - { name: anonymous-auth, value: 'false' } # <- error`),
  "the kubelet's flag": init(`nodeRegistration: { kubeletExtraArgs: { anonymous-auth: 'false' } }`),
  'patches may mend the probes': stream(
    init('patches: { directory: /etc/kubeadm/patches }'),
    cluster(`${OFF} # <- warning`),
  ),
  'a cluster that runs has mended them': stream(
    configMap(`${OFF} # <- warning`),
    node('a', '10.0.1.11'),
  ),
  'in a KubeadmControlPlane': controlPlane(`clusterConfiguration: { ${OFF} } # <- error`),
  'in its template, with patches': controlPlaneTemplate(`
    initConfiguration: { patches: { directory: /patches } }
    clusterConfiguration: { ${OFF} } # <- warning`),
})
