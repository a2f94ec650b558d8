import { valueOf } from '../../../engine/fact.js'
import type { Rule } from '../../../engine/types.js'
import { isLoopback } from '../../../net/address.js'
import type { KubeadmCluster } from '../cluster.js'
import { distinctMachines } from '../nodes.js'

export const endpointIsNode: Rule<KubeadmCluster> = {
  id: 'kubeadm/endpoint-is-node',
  judges: 'kubeadm-cluster',
  summary: "The endpoint is one control-plane node's own address or name.",
  outage:
    'When that node is down or replaced, every kubelet loses the API, however many other control-plane nodes there are.',
  remedy:
    'Before kubeadm init, set controlPlaneEndpoint to the name of a balancer or a virtual address. In a running cluster, add that name to apiServer.certSANs and reissue the API server certificates first.',
  sources: [
    'https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/high-availability/',
  ],

  *check({ holder, endpoint, nodes, virtualAddresses }) {
    // All the machines of a KubeadmControlPlane share its settings, so none of them is one node's.
    if (!endpoint?.known || holder === 'control-plane') return
    const { host } = endpoint.value
    if (isLoopback(host) || virtualAddresses.has(host)) return
    const holders = nodes.filter(({ name, address }) =>
      [valueOf(name), valueOf(address)].includes(host),
    )
    // An address that several machines advertise is a virtual one.
    const [node, ...others] = distinctMachines(holders)
    if (!node || others.length > 0) return

    const count = distinctMachines(nodes).length
    const own = valueOf(node.address) === host ? node.address : node.name
    yield {
      severity: count > 1 ? 'error' : 'warning',
      at: endpoint.at,
      message:
        count > 1
          ? `The endpoint ${host} is one of the ${count} control-plane nodes. When that one is down, no client reaches the others.`
          : `The endpoint ${host} is the control-plane node itself, so that node can never be replaced by another.`,
      related: [{ at: own?.at ?? node.at, label: 'the node' }],
    }
  },
}
