import { valueOf } from '../../../engine/fact.js'
import type { Rule } from '../../../engine/types.js'
import type { KopsCluster } from '../cluster.js'

export const unmanageable: Rule<KopsCluster> = {
  id: 'kops/unmanageable',
  judges: 'kops-cluster',
  summary: 'The cluster is marked managed, but uses external-dns, gossip or DNS None.',
  outage:
    'With gossip or None there is no record to hold. external-dns owns the record, and deletes an alias that no pod asks for.',
  remedy:
    "Remove `managed` from this cluster's entry in fairlead.yaml, and install the chart without the sidecar (cluster: none).",
  sources: ['https://github.com/kubernetes/kops/blob/master/upup/pkg/fi/cloudup/dns.go'],

  *check({ managed, discovery, dnsProvider }) {
    if (!managed) return
    const problem = (cause: string) =>
      ({
        severity: 'error',
        message: `fairlead.yaml marks this cluster managed, but ${cause}.`,
      }) as const

    if (valueOf(discovery) === 'none') {
      yield { at: discovery.at, ...problem('with DNS None it has no record to hold') }
    } else if (valueOf(discovery) === 'gossip') {
      yield { at: discovery.at, ...problem('it uses gossip, and has no record to hold') }
    } else if (valueOf(dnsProvider) === 'external-dns') {
      yield {
        at: dnsProvider.at,
        ...problem('external-dns owns its name and would delete the alias'),
      }
    }
  },
}
