import { valueOf } from '../../../engine/fact.js'
import type { Problem, Rule } from '../../../engine/types.js'
import type { KubeadmCluster } from '../cluster.js'

const TAKEN = new Map([
  [2379, 'etcd'],
  [2380, 'etcd'],
  [10250, 'the kubelet'],
  [10257, 'kube-controller-manager'],
  [10259, 'kube-scheduler'],
])

export const portClash: Rule<KubeadmCluster> = {
  id: 'kubeadm/port-clash',
  judges: 'kubeadm-cluster',
  summary: "secure-port differs from bindPort, or bindPort is another component's port.",
  outage:
    'kubeadm writes bindPort into the probes and the kubeconfigs. If the API server does not listen there, the node never comes up.',
  remedy: 'Set bindPort to a free port, such as 6443.',
  sources: ['https://kubernetes.io/docs/reference/networking/ports-and-protocols/'],

  *check(cluster) {
    for (const { from, bindPort } of cluster.nodes) {
      const owner = TAKEN.get(valueOf(bindPort) ?? 0)
      if (!bindPort?.known || !owner) continue
      yield {
        severity: 'error',
        at: bindPort.at,
        key: `${from} ${bindPort.value}`,
        message: `bindPort ${bindPort.value} is the port of ${owner}, so one of the two cannot start.`,
      }
    }
    yield* checkSecurePort(cluster)
  },
}

function* checkSecurePort(cluster: KubeadmCluster): Iterable<Problem> {
  const { securePort, nodes, defaultBindPort } = cluster
  if (!securePort?.known) return
  const configured = nodes.filter(({ from }) => from !== 'node').map(({ bindPort }) => bindPort)
  for (const bindPort of configured.length > 0 ? configured : [undefined]) {
    const port = bindPort ? valueOf(bindPort) : defaultBindPort
    if (port === undefined || port === securePort.value) continue
    yield {
      severity: 'error',
      at: securePort.at,
      key: 'secure-port',
      message: `secure-port makes the API server listen on ${securePort.value}, but its probes and kubeconfigs use bindPort, which is ${port}.`,
      remedy: `Set localAPIEndpoint.bindPort: ${securePort.value} for every control-plane node, and drop secure-port, which kubeadm derives from it.`,
      related: bindPort && [{ at: bindPort.at, label: 'bindPort' }],
    }
    return
  }
}
