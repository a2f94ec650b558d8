// The parts of Kubernetes objects that the lab reads.
import type { KubeClient, KubeObject, Metadata, Selection } from '../../src/kube/client.js'
import { isKubeError } from '../../src/kube/error.js'

export const PODS = '/api/v1/pods'
export const SERVICES = '/api/v1/services'
export const SYSTEM_PODS = '/api/v1/namespaces/kube-system/pods'

export interface ContainerSpec {
  name: string
  args?: string[]
  env?: { name: string; value?: string; valueFrom?: { fieldRef?: { fieldPath: string } } }[]
  ports?: { name?: string; containerPort: number }[]
  volumeMounts?: { name: string; mountPath: string }[]
  readinessProbe?: { httpGet: { path: string; port: string | number } }
}

export interface PodSpec {
  containers: ContainerSpec[]
  volumes?: { name: string; configMap?: { name: string }; secret?: { secretName: string } }[]
  serviceAccountName?: string
  restartPolicy?: string
  hostNetwork?: boolean
  nodeName?: string
}

export interface Pod extends KubeObject {
  spec: PodSpec
  status: { phase?: string; podIPs?: { ip: string }[] }
}

export interface Workload extends KubeObject {
  kind: string
  spec: { replicas?: number; template: { metadata: Partial<Metadata>; spec: PodSpec } }
  status: { observedGeneration?: number; conditions?: unknown[] }
}

export function podPath({ metadata }: KubeObject): string {
  return `/api/v1/namespaces/${metadata.namespace ?? ''}/pods/${metadata.name}`
}

export async function listAll<T>(client: KubeClient, path: string, only?: Selection): Promise<T[]> {
  const objects: T[] = []
  for await (const object of client.list<T>(path, only)) objects.push(object)
  return objects
}

/** With no grace period, as when a kubelet confirms that the containers have ended. */
export async function removePod(client: KubeClient, pod: KubeObject): Promise<void> {
  await client.delete(podPath(pod), { gracePeriodSeconds: 0 }).catch((error: unknown) => {
    if (!isKubeError(error, 'not-found')) throw error
  })
}
