import { valueOf } from '../../../engine/fact.js'
import type { Rule } from '../../../engine/types.js'
import { awsBalancer, type KopsCluster } from '../cluster.js'

export const removedFeature: Rule<KopsCluster> = {
  id: 'kops/removed-feature',
  judges: 'kops-cluster',
  summary: 'The cluster uses a Classic balancer or gossip, which kOps 1.37 removed.',
  outage: 'kOps 1.37 refuses the spec, so the cluster cannot be updated until its endpoint moves.',
  remedy:
    'Migrate on kOps 1.36 or older, in a change of its own: the endpoint is replaced, so plan for it.',
  sources: ['https://github.com/kubernetes/kops/blob/master/pkg/apis/kops/validation/aws.go'],

  *check(cluster) {
    const minor = valueOf(cluster.kopsMinor) ?? 0
    const severity = minor >= 37 ? 'error' : minor >= 35 ? 'warning' : 'note'
    const balancerClass = awsBalancer(cluster)?.class

    if (balancerClass?.known && balancerClass.value === 'Classic') {
      yield {
        severity,
        key: 'classic',
        at: balancerClass.at,
        message: 'The API balancer is Classic, which kOps refuses from 1.37.',
        remedy:
          'Move to class: Network on kOps 1.36 or older, in a maintenance window: kOps makes a new balancer and empties the old one at once.',
      }
    }
    if (valueOf(cluster.discovery) === 'gossip') {
      yield {
        severity,
        key: 'gossip',
        at: cluster.discovery.at,
        message: 'A name under .k8s.local uses gossip, which kOps refuses from 1.37.',
        remedy:
          "Move to DNS None on kOps 1.36 or older by kOps's own migration guide. It needs a Network balancer, and a roll of every node.",
      }
    }
  },
}
