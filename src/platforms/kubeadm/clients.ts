import { valueOf } from '../../engine/fact.js'
import type { Place } from '../../engine/types.js'
import { normalizeName } from '../../net/dns-name.js'
import type { Field } from '../../syntax/field.js'
import { faultOf, readEndpoint, splitEndpoint } from './endpoint.js'

/** A file that dials the API and checks its certificate. */
export interface Client {
  /** What the certificate must cover. */
  host: string
  at: Place
  /** A kubeconfig says which cluster it means. */
  clusterName?: string
}

export function clientOf(target: Field): Client | undefined {
  return clientAt(valueOf(readEndpoint(target)), target.at)
}

export function readKubeconfig(root: Field): Client[] {
  return root
    .get('clusters')
    .items()
    .flatMap((entry) => {
      const cluster = entry.get('cluster')
      if (valueOf(cluster.get('insecure-skip-tls-verify').boolean(false)) !== false) return []
      const override = cluster.get('tls-server-name')
      const server = /^https:\/\/([^/]+)\/?$/.exec(valueOf(cluster.get('server').string()) ?? '')
      const client = override.present
        ? clientOf(override)
        : clientAt(server?.[1], cluster.get('server').at)
      return client ? { ...client, clusterName: entry.get('name').text() ?? '' } : []
    })
}

function clientAt(target: string | undefined, at: Place): Client | undefined {
  if (target === undefined || faultOf(target)) return undefined
  return { host: normalizeName(splitEndpoint(target).host), at }
}
