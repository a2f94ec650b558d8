import { known } from '../../engine/fact.js'
import { folderOf, nearestAmong } from '../../engine/folders.js'
import { groupBy } from '../../engine/group.js'
import type { Run } from '../../engine/platform.js'
import type { Balancer } from '../balancer/model.js'
import { leadsToApi, mayBeApiPort } from '../balancer/recognition.js'
import type { Endpoint } from '../kubeadm/endpoint.js'
import { knownEndpoints } from '../kubeadm/index.js'
import type { ProxyFile, Route, Upstream } from './route.js'

/** One balancer for each file that has a way to the API. */
export function linkProxies(files: readonly ProxyFile[], run: Run): Balancer[] {
  const endpoints = groupBy(knownEndpoints(run), ({ port }) => port)
  const byName = groupBy(
    files.flatMap(({ upstreams }) => upstreams),
    ({ name }) => name,
  )
  const nearest = new Map([...byName].map(([name, all]) => [name, nearestAmong(all)]))

  return files.flatMap(({ product, at, routes }) => {
    const listeners = routes
      .map((route) => {
        const [upstream, rival] = nearest.get(route.upstream ?? '')?.(at) ?? []
        return upstream && !rival ? withUpstream(route, upstream) : route
      })
      .filter((route) => leadsToApi(route.clues) || servesEndpoint(route, endpoints))
      .map(({ listener }) => listener)
    if (listeners.length === 0) return []
    // A proxy's file can go or be split while the machine that clients know stays.
    return {
      kind: 'balancer',
      id: product,
      at,
      product: known(product, at),
      listeners,
      survivesRemoval: true,
    }
  })
}

function withUpstream(route: Route, { at, port, hosts }: Upstream): Route {
  const backendPort = port === undefined ? undefined : known(port, at)
  return {
    ...route,
    listener: { ...route.listener, backendPort, backends: hosts },
    clues: { ...route.clues, backendPort: port },
  }
}

function servesEndpoint(
  { listener, clues, addresses }: Route,
  endpoints: ReadonlyMap<number | undefined, Endpoint[]>,
): boolean {
  if (!mayBeApiPort(clues.backendPort)) return false
  // Any machine may listen on all its addresses, so that counts only beside the cluster's files.
  return addresses.some(({ host, port }) =>
    endpoints
      .get(port)
      ?.some((endpoint) =>
        host === '' ? folderOf(endpoint.at) === folderOf(listener.at) : endpoint.host === host,
      ),
  )
}
