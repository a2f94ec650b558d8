import { PATHS } from '../../src/dns/kubernetes/paths.js'
import { ON_GATE } from '../../src/kube/names.js'
import type { KopsCluster } from './index.js'

/** The chart in `enforce`, with its webhooks up and its sidecars down: the caller is the writer. */
export async function enforceWithoutSidecars({ name, plane, release }: KopsCluster): Promise<void> {
  await release.apply({ cluster: name, mode: 'audit' })
  const containers = release.pods.servers.flatMap((pod) => pod.containers)
  await Promise.all(containers.filter((each) => each.name === 'dns').map((dns) => dns.hold()))
  await plane.admin.patch(PATHS.gate, { metadata: { annotations: { [ON_GATE.mode]: 'enforce' } } })
}
