import { KubernetesCluster } from '../../dns/kubernetes/cluster.js'
import type { KubeClient } from '../../kube/client.js'
import { connect } from '../../kube/connect.js'

export interface Kubernetes {
  client: KubeClient
  cluster: KubernetesCluster
}

/** `onError` hears of the faults that a watch or a renewal outlives. */
export async function withKubernetes<T>(
  { context, onError }: { context?: string; onError?: (error: Error) => void },
  work: (kubernetes: Kubernetes) => Promise<T>,
): Promise<T> {
  const client = connect({ context })
  try {
    return await work({ client, cluster: new KubernetesCluster(client, { onError }) })
  } finally {
    client.close()
  }
}
