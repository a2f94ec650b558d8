import { valueOf } from '../../../engine/fact.js'
import type { Rule } from '../../../engine/types.js'
import { nodesName, publishesDns, type KopsCluster } from '../cluster.js'

export const haWithoutLb: Rule<KopsCluster> = {
  id: 'kops/ha-without-lb',
  judges: 'kops-cluster',
  summary: 'Several API servers stand behind DNS alone.',
  outage:
    'Plain records have no health check. With one of three masters dead, a third of new connections still go to it.',
  remedy:
    "Put a load balancer in front of the API. On a live cluster, add it beside api.dns, let fairlead's sidecar hold both API names, and only then remove api.dns.",
  sources: ['https://github.com/kubernetes/kops/issues/4252'],

  *check(cluster) {
    const count = valueOf(cluster.apiServers) ?? 0
    if (!cluster.onAws || !publishesDns(cluster) || count < 2) return
    if (valueOf(cluster.balancer) !== null || cluster.externalBalancer) return

    yield {
      severity: 'warning',
      at: cluster.apiDns.at,
      message: `${count} API servers share ${nodesName(cluster)} with no load balancer, so a dead one stays in the record.`,
    }
  },
}
