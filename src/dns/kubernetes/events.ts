import type { KubeClient } from '../../kube/client.js'
import type { ClusterEvent } from '../ports.js'
import { inNamespace, statePath } from './paths.js'

/** An Event needs an object to be about. `kubectl describe` finds it by that object's uid. */
export async function recordEvent(
  client: KubeClient,
  namespace: string,
  event: ClusterEvent,
): Promise<void> {
  const { name, uid } = (await client.get(statePath(namespace))).metadata
  const now = new Date()
  await client.create(inNamespace(namespace, 'events'), {
    ...event,
    // Timestamps are in seconds, so only the name keeps the steps of a cycle in order.
    metadata: { generateName: `${name}.${now.getTime()}-` },
    involvedObject: { apiVersion: 'v1', kind: 'ConfigMap', namespace, name, uid },
    source: { component: 'fairlead' },
    firstTimestamp: now,
    lastTimestamp: now,
    count: 1,
  })
}
