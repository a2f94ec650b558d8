import type { KubeClient } from '../../src/kube/client.js'
import { OF_THE_CHART } from './chart-pods.js'
import { ControlLoop } from './control-loop.js'
import type { Machine } from './machines.js'
import { listAll, podPath, PODS, type Pod, type Workload } from './objects.js'

const WORKLOADS = ['/apis/apps/v1/daemonsets', '/apis/apps/v1/deployments', '/apis/batch/v1/jobs']

/** Each name changes with the workload's spec, so that an upgrade replaces the pods. */
function podsOf({ kind, metadata, spec }: Workload, machines: readonly Machine[]) {
  const role = spec.template.spec.hostNetwork ? 'control-plane' : 'node'
  const nodes = machines.filter((machine) => machine.role === role).map(({ name }) => name)
  const places =
    kind === 'DaemonSet' ? nodes : Array<string>(spec.replicas ?? 1).fill(nodes[0] ?? '')
  const prefix = `${metadata.name}-${metadata.uid.slice(0, 4)}${metadata.generation ?? 0}`
  return places.map((nodeName, index) => ({
    metadata: {
      ...spec.template.metadata,
      namespace: metadata.namespace ?? '',
      name: `${prefix}-${kind === 'DaemonSet' ? nodeName : index}`,
    },
    spec: { ...spec.template.spec, nodeName },
  }))
}

/** The API server wants an interim condition beside each final one. */
function jobStatusOf(succeeded: boolean) {
  const now = new Date()
  const types = succeeded ? ['SuccessCriteriaMet', 'Complete'] : ['FailureTarget', 'Failed']
  return {
    startTime: now,
    ...(succeeded ? { succeeded: 1, completionTime: now } : { failed: 1 }),
    conditions: types.map((type) => ({ type, status: 'True' })),
  }
}

/**
 * The controllers' work for the chart's DaemonSet, Deployment and hook Jobs. An upgrade replaces
 * all pods at once, and a Job gets one try.
 */
export class ChartWorkloads {
  readonly loop: ControlLoop
  /** The names of the pods that the DaemonSet or the Deployment asks for. */
  servers: string[] = []

  constructor(
    private readonly client: KubeClient,
    private readonly machines: () => readonly Machine[],
  ) {
    this.loop = new ControlLoop(client, [...WORKLOADS, PODS], () => this.#reconcile())
  }

  async #reconcile(): Promise<void> {
    const { client } = this
    const lists = await Promise.all(
      WORKLOADS.map((path) => listAll<Workload>(client, path, OF_THE_CHART)),
    )
    const wanted = lists
      .flat()
      .flatMap((owner) => podsOf(owner, this.machines()).map((pod) => ({ owner, pod })))
    this.servers = wanted.flatMap(({ owner, pod }) =>
      owner.kind === 'Job' ? [] : pod.metadata.name,
    )

    const pods = await listAll<Pod>(client, PODS, OF_THE_CHART)
    // Helm itself makes and removes the pod of `helm test`.
    const unwanted = pods
      .filter(({ metadata }) => !metadata.annotations?.['helm.sh/hook'])
      .filter(({ metadata }) => !wanted.some(({ pod }) => pod.metadata.name === metadata.name))
    for (const pod of unwanted) {
      if (!pod.metadata.deletionTimestamp) await client.delete(podPath(pod))
    }
    // They hold the ports that their successors need.
    if (unwanted.length > 0) return

    for (const { owner, pod } of wanted) {
      const found = pods.find(({ metadata }) => metadata.name === pod.metadata.name)
      if (!found) await client.create(`/api/v1/namespaces/${pod.metadata.namespace}/pods`, pod)
      else if (owner.kind === 'Job') await this.#finish(owner, found)
    }
  }

  async #finish({ metadata, status }: Workload, { status: { phase } }: Pod): Promise<void> {
    if (status.conditions || (phase !== 'Succeeded' && phase !== 'Failed')) return
    const path = `/apis/batch/v1/namespaces/${metadata.namespace ?? ''}/jobs/${metadata.name}`
    await this.client.patch(`${path}/status`, { status: jobStatusOf(phase === 'Succeeded') })
  }
}
