import { valueOf } from '../../../engine/fact.js'
import type { Rule } from '../../../engine/types.js'
import { awsBalancer, crosses, nodesName, type KopsCluster } from '../cluster.js'

function effectOn(cluster: KopsCluster): string {
  const discovery = valueOf(cluster.discovery)
  if (discovery === 'none') {
    return 'Nodes have the old addresses pinned, so each must be rolled, and every kubeconfig changes.'
  }
  if (discovery === 'gossip') return 'The host in every kubeconfig changes.'
  if (cluster.managed)
    return `${nodesName(cluster)} dangles if the old one goes before it has moved.`
  return 'Clients that hold the old address lose the API when it goes.'
}

export const nlbUpgrade: Rule<KopsCluster> = {
  id: 'kops/nlb-upgrade',
  judges: 'kops-cluster',
  summary: 'A change takes a cluster with a Network Load Balancer across kOps 1.29.',
  outage:
    'kOps 1.29 gives the NLB security groups, which AWS allows only on a new one. A direct update makes a second NLB and prunes the first later; under Terraform the first is destroyed before the second exists.',
  remedy:
    'Update, roll every node, and only then prune; with the sidecar, prune once `fairlead dns plan --detailed-exitcode` exits 0. Under Terraform, plan for downtime. Waive this rule when that is arranged, or if the NLB has security groups already.',
  sources: ['https://github.com/kubernetes/kops/issues/16276'],

  *checkChange(before, after) {
    if (!after || !crosses(before, after, 29)) return
    if ([before, after].some((cluster) => valueOf(awsBalancer(cluster)?.class) !== 'Network'))
      return

    const guess = before.kopsGuessed
      ? ' The earlier kOps version is taken from kubernetesVersion: set kopsVersion in fairlead.yaml if it was newer.'
      : ''
    yield {
      severity: valueOf(after.discovery) === 'none' || after.managed ? 'error' : 'warning',
      at: after.kopsMinor.at,
      message: `Crossing kOps 1.29 replaces the API's NLB. ${effectOn(after)}${guess}`,
    }
  },
}
