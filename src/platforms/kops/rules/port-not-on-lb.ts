import { valueOf } from '../../../engine/fact.js'
import type { Rule } from '../../../engine/types.js'
import { nodesBalancer, nodesName, publishesDns, type KopsCluster } from '../cluster.js'

export const portNotOnLb: Rule<KopsCluster> = {
  id: 'kops/port-not-on-lb',
  judges: 'kops-cluster',
  summary: "Cilium's etcd is dialled by the internal name, on a port that the balancer lacks.",
  outage:
    'Once the internal name is the balancer, Cilium cannot reach its etcd on port 4003, and new pods get no network.',
  remedy:
    'Move Cilium to CRD-backed identities before the name moves to the balancer. Or add a TCP listener on 4003 to the balancer yourself, and waive this rule.',
  sources: [
    'https://github.com/kubernetes/kops/blob/master/pkg/model/awsmodel/api_loadbalancer.go',
  ],

  *check(cluster) {
    if (!nodesBalancer(cluster) || !publishesDns(cluster) || !valueOf(cluster.ciliumEtcd)) return

    yield {
      severity: 'error',
      at: cluster.ciliumEtcd.at,
      message: `Cilium dials ${nodesName(cluster)}:4003 for its etcd, and the load balancer behind that name does not listen there.`,
    }
  },
}
