import type { Rule } from '../../../engine/types.js'
import type { KubeadmCluster } from '../cluster.js'
import { distinctMachines } from '../nodes.js'

export const endpointMissing: Rule<KubeadmCluster> = {
  id: 'kubeadm/endpoint-missing',
  judges: 'kubeadm-cluster',
  summary: 'A ClusterConfiguration has no controlPlaneEndpoint.',
  outage:
    "Every kubeconfig holds the first node's own address. kubeadm refuses to join a second control-plane node, and the cluster goes down with the first.",
  remedy:
    'Before kubeadm init, set controlPlaneEndpoint: NAME:6443 to a DNS name, even if it points at one node for now. In a running cluster, add the name to apiServer.certSANs and reissue the API server certificate first.',
  sources: [
    'https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/create-cluster-kubeadm/',
    'https://github.com/kubernetes/website/issues/31802',
  ],

  *check({ holder, at, endpoint, strayKey, nodes }) {
    if (endpoint || strayKey || holder === 'control-plane') return
    const machines = distinctMachines(nodes)
    // A join needs a node to join, even if no file describes that one.
    const count = machines.length + Number(machines.every(({ from }) => from === 'join'))
    if (count < 2) {
      const message =
        'No controlPlaneEndpoint is set, so this cluster cannot get a second control-plane node.'
      yield { severity: 'note', at, message }
      return
    }
    yield {
      severity: 'error',
      at,
      message: `No controlPlaneEndpoint is set although there are ${count} control-plane nodes. kubeadm refuses to join another, and every client depends on the first.`,
      related: machines.slice(-1).map(({ at }) => ({ at, label: 'another control-plane node' })),
    }
  },
}
