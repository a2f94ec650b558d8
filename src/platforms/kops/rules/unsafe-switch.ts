import { valueOf } from '../../../engine/fact.js'
import type { Rule } from '../../../engine/types.js'
import { nodesName, publishesDns, type KopsCluster } from '../cluster.js'

export const unsafeSwitch: Rule<KopsCluster> = {
  id: 'kops/unsafe-switch',
  judges: 'kops-cluster',
  summary: 'A change turns useForInternalApi on, or replaces api.dns with a balancer.',
  outage:
    'The masters lose their claim on the name one by one. Each one that rolls overwrites the new alias with those that are left, and after the last dns-controller deletes the name.',
  remedy:
    "Let fairlead's sidecar take the name first, and mark the cluster `managed: true` in fairlead.yaml. With no claim left, the switch is safe.",
  sources: ['https://github.com/kubernetes/kops/issues/10329'],

  *checkChange(before, after) {
    if (!after || valueOf(before.discovery) === 'none' || !before.discovery.known) return
    const balancer = valueOf(after.balancer)
    if (!balancer) return

    const was = valueOf(before.aliasOwner)
    if (was && was !== 'kops' && valueOf(after.aliasOwner) === 'kops' && !after.holdsInternalName) {
      yield {
        severity: 'error',
        key: 'flag',
        at: balancer.useForInternalApi.at,
        message: `Turning ${after.flag.spelling} on in a live cluster makes dns-controller delete ${nodesName(after)} when the last master rolls.`,
      }
    }

    if (dropsPublicClaim(before, after)) {
      const name = valueOf(before.publicName) ?? 'the public name'
      yield {
        severity: 'error',
        key: 'api.dns',
        at: balancer.at,
        message: `Replacing api.dns with a load balancer makes dns-controller overwrite ${name} during the roll, and delete it at the end.`,
        remedy: `Keep api.dns beside the balancer, and waive kops/dns-and-lb meanwhile. Let fairlead's sidecar hold ${name} (the chart's dns.names), list it under \`managed\` in fairlead.yaml, and remove api.dns in a later change.`,
      }
    }
  },
}

/** Whether the masters stop claiming the public name while dns-controller still owns it. */
function dropsPublicClaim(before: KopsCluster, after: KopsCluster): boolean {
  if (!publishesDns(before) || valueOf(after.apiDns) !== false) return false
  // With no balancer, api.dns is the default, and nothing can hold the name yet.
  if (valueOf(before.balancer) === null) return true
  return valueOf(before.apiDns) === true && !after.holdsPublicName
}
