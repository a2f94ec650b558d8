import type { Rule } from '../../../engine/types.js'
import { isAddress } from '../../../net/address.js'
import type { KubeadmCluster } from '../cluster.js'
import { allSansKnown, isCertified } from '../sans.js'

export const sanMissing: Rule<KubeadmCluster> = {
  id: 'kubeadm/san-missing',
  judges: 'kubeadm-cluster',
  summary: "A join file or kubeconfig uses a host that the API server's certificate lacks.",
  outage: 'The client refuses the certificate, so the node cannot join or the user cannot connect.',
  remedy: 'Add the host to apiServer.certSANs, or point the client at the endpoint.',
  sources: ['https://kubernetes.io/docs/setup/best-practices/certificates/'],

  *check(cluster) {
    if (!allSansKnown(cluster) || cluster.strayKey) return
    for (const { host, at } of cluster.clients) {
      if (isCertified(cluster, host) || mayBeAdded(cluster, host)) continue
      yield {
        severity: 'error',
        at,
        key: host,
        message: `The API server's certificate will not cover ${host}, so this client will refuse it.`,
        remedy: `Add "${host}" to apiServer.certSANs and reissue the certificate on nodes that already run, or point this client at the endpoint.`,
        related: [{ at: cluster.extraSans[0]?.at ?? cluster.at, label: 'the SANs are set here' }],
      }
    }
  },
}

/** A bare host name, or one that starts like cp-1, ip-10-0-0-1 or master. */
const MACHINE_NAME = /^([^.]*$|[^.]*\d\.|[^.]*(master|node))/

/** Each node adds its own address and host name, which its file need not state. */
function mayBeAdded({ nodes, endpoint, serviceSubnet }: KubeadmCluster, host: string): boolean {
  const firstIsSeen = nodes.some(({ from }) => from !== 'join')
  if (isAddress(host)) {
    return !firstIsSeen || !serviceSubnet.known || nodes.some(({ address }) => !address)
  }
  if (firstIsSeen && nodes.every(({ name }) => name)) return false
  return !endpoint || MACHINE_NAME.test(host)
}
