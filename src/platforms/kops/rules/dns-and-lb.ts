import { valueOf } from '../../../engine/fact.js'
import type { Rule } from '../../../engine/types.js'
import { awsBalancer, publishesDns, type KopsCluster } from '../cluster.js'

export const dnsAndLb: Rule<KopsCluster> = {
  id: 'kops/dns-and-lb',
  judges: 'kops-cluster',
  summary: 'Both api.dns and api.loadBalancer are set.',
  outage:
    'kOps points the public name at the balancer and dns-controller points it at the masters. The last writer wins, so the name changes at every update and every roll.',
  remedy:
    "Keep one. To drop api.dns from a live cluster, first let fairlead's sidecar hold the public name (the chart's dns.names) and list it under `managed` in fairlead.yaml: otherwise dns-controller deletes it when the last master rolls.",
  sources: ['https://github.com/kubernetes/kops/blob/master/nodeup/pkg/model/kube_apiserver.go'],

  *check(cluster) {
    const balancer = awsBalancer(cluster)
    if (!balancer || !publishesDns(cluster) || !valueOf(cluster.apiDns)) return

    yield {
      severity: 'error',
      at: cluster.apiDns.at,
      message: `api.dns and api.loadBalancer both write ${valueOf(cluster.publicName) ?? 'the public name'}, so master addresses replace the alias at the next roll.`,
      related: [{ at: balancer.at, label: 'the load balancer' }],
    }
  },
}
