export const API_PORT = 6443

/** Ports that an API server often has, but so has any other TLS service. */
const SHARED_PORTS = new Set([443, 8443, 16443])

/** Machine config, RKE2's supervisor, konnectivity and etcd, which often share the API's balancer. */
const NEIGHBOUR_PORTS = new Set([22623, 9345, 8132, 2379, 2380])

const API_NAME = /apiserver|(kube|kubernetes|k8s)[-_. ]?api/i
const CLUSTER_NAME = /k8s|kube|control.?plane/i

export interface Clues {
  /** Undefined if it is unknown. */
  backendPort: number | undefined
  /** Whatever the user calls the listener, its backends and their balancer. */
  names: readonly string[]
  checkPath?: string
}

/** Whether a listener leads to Kubernetes API servers. In doubt it does not. */
export function leadsToApi({ backendPort, names, checkPath }: Clues): boolean {
  if (backendPort === API_PORT) return true
  if (backendPort !== undefined && !SHARED_PORTS.has(backendPort)) return false
  const named = (pattern: RegExp): boolean => names.some((name) => pattern.test(name))
  return named(API_NAME) || (checkPath?.startsWith('/readyz') === true && named(CLUSTER_NAME))
}

/** Whether the port belongs to another part of a cluster, or to a NodePort Service. */
export function isNeighbourPort(port: number): boolean {
  return NEIGHBOUR_PORTS.has(port) || (port >= 30000 && port <= 32767)
}
