import ipaddr from 'ipaddr.js'
import { valueOf } from '../../engine/fact.js'
import { isCidr } from '../../net/address.js'
import type { KubeadmCluster } from './cluster.js'

/** Whether the API servers' certificates surely cover a host: by `certSANs`, or by what kubeadm adds. */
export function isCertified(cluster: KubeadmCluster, host: string): boolean {
  const { extraSans, endpoint, nodes, serviceSubnet, dnsDomain } = cluster
  const sans = [
    ...extraSans.map(valueOf),
    valueOf(endpoint)?.host,
    ...nodes.flatMap(({ name, address }) => [valueOf(name), valueOf(address)]),
    firstServiceAddress(valueOf(serviceSubnet)?.split(',')[0] ?? ''),
    'kubernetes',
    'kubernetes.default',
    'kubernetes.default.svc',
    `kubernetes.default.svc.${valueOf(dnsDomain) ?? 'cluster.local'}`,
  ]
  return sans.includes(host) || sans.includes(host.replace(/^[^.]+\./, '*.'))
}

/** Whether no placeholder hides a SAN. */
export function allSansKnown({ extraSans, endpoint }: KubeadmCluster): boolean {
  return endpoint?.known !== false && extraSans.every((san) => san.known)
}

function firstServiceAddress(subnet: string): string | undefined {
  if (!isCidr(subnet)) return undefined
  const family = subnet.includes(':') ? ipaddr.IPv6 : ipaddr.IPv4
  const bytes = family.networkAddressFromCIDR(subnet).toByteArray()
  return ipaddr.fromByteArray(bytes.with(-1, (bytes.at(-1) ?? 0) | 1)).toString()
}
