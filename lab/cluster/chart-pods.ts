import type { ControlPlane } from '../control-plane/index.js'
import type { ApiTap } from './api-tap.js'
import { commandOf } from './command.js'
import { Container } from './container.js'
import { ControlLoop } from './control-loop.js'
import { listAll, podPath, PODS, removePod, type Pod } from './objects.js'

export const OF_THE_CHART = { labelSelector: 'app.kubernetes.io/name=fairlead' }

export interface LocalPod {
  object: Pod
  address: string
  containers: Container[]
}

export interface Surroundings {
  plane: ControlPlane
  tap: ApiTap
  addressOf: (pod: Pod) => string
  /** What a node would provide: AWS credentials, and a resolver. */
  env: () => NodeJS.ProcessEnv
  /** By the container's name, to follow the chart's own. */
  args: Readonly<Record<string, readonly string[]>>
}

function statusOf({ object, address, containers }: LocalPod) {
  const ended = containers.every(({ exitStatus }) => exitStatus !== undefined)
  const succeeded = containers.every(({ exitStatus }) => exitStatus === 0)
  const allReady = containers.every(({ ready }) => ready)
  return {
    phase: ended ? (succeeded ? 'Succeeded' : 'Failed') : 'Running',
    ...(object.spec.hostNetwork && { hostIP: address }),
    podIP: address,
    podIPs: [{ ip: address }],
    conditions: [{ type: 'Ready', status: allReady ? 'True' : 'False' }],
    containerStatuses: containers.map(({ name, ready }) => ({ name, ready })),
  }
}

/** The kubelets' work for the chart's pods: it runs their containers, and reports on them. */
export class ChartPods {
  /** Every pod that has run, for its log. */
  readonly history: LocalPod[] = []
  readonly loop: ControlLoop
  readonly #running = new Map<string, LocalPod>()
  readonly #reported = new WeakMap<LocalPod, string>()

  constructor(private readonly around: Surroundings) {
    this.loop = new ControlLoop(around.plane.admin, [PODS], () => this.#reconcile())
  }

  /** The pods of the DaemonSet or the Deployment that are not on their way out. */
  get servers(): LocalPod[] {
    return [...this.#running.values()].filter(
      ({ object }) => object.spec.restartPolicy === 'Always' && !object.metadata.deletionTimestamp,
    )
  }

  containers(name: string): Container[] {
    return this.servers.flatMap((pod) => pod.containers.filter((each) => each.name === name))
  }

  container(pod: string, name: string): Container | undefined {
    const found = this.history.findLast(({ object }) => object.metadata.name === pod)
    return found?.containers.find((each) => each.name === name)
  }

  async stop(): Promise<void> {
    await this.loop.stop()
    await Promise.all(this.history.map((pod) => this.#end(pod, 'SIGKILL')))
  }

  async #reconcile(): Promise<void> {
    const { admin } = this.around.plane
    const pods = await listAll<Pod>(admin, PODS, OF_THE_CHART)
    for (const [uid, local] of this.#running) {
      if (!pods.some(({ metadata }) => metadata.uid === uid)) await this.#end(local, 'SIGKILL')
    }
    await Promise.all(
      pods.map(async (pod) => {
        const local = this.#running.get(pod.metadata.uid)
        if (local) local.object = pod
        if (pod.metadata.deletionTimestamp) {
          if (local) await this.#end(local, 'SIGTERM')
          await removePod(admin, pod)
        } else {
          await this.#report(local ?? (await this.#start(pod)))
        }
      }),
    )
  }

  async #start(pod: Pod): Promise<LocalPod> {
    const { plane, tap, addressOf, env, args } = this.around
    const { name, namespace = '', uid } = pod.metadata
    const account = `/api/v1/namespaces/${namespace}/serviceaccounts/${pod.spec.serviceAccountName ?? 'default'}`
    const { object } = await plane.admin.create<{ status: { token: string } }>(
      `${account}/token`,
      {},
    )
    const address = addressOf(pod)
    const starters = await Promise.all(
      pod.spec.containers.map(async (spec) => {
        const command = await commandOf(plane.admin, pod, spec, address)
        // The probe judges the server in its kubeconfig, so it must get the real one.
        const server = spec.name === 'probe' ? plane.url : tap.urlFor(name, spec.name)
        const KUBECONFIG = plane.kubeconfigFor({ token: object.status.token }, { server })
        command.args = [...command.args, ...(args[spec.name] ?? [])]
        command.env = { ...command.env, ...env(), KUBECONFIG }
        return () => new Container(spec.name, command, () => void this.loop.run())
      }),
    )
    const local = { object: pod, address, containers: starters.map((start) => start()) }
    this.#running.set(uid, local)
    this.history.push(local)
    return local
  }

  async #report(local: LocalPod): Promise<void> {
    const status = statusOf(local)
    if (this.#reported.get(local) === JSON.stringify(status)) return
    await this.around.plane.admin.patch(`${podPath(local.object)}/status`, { status })
    this.#reported.set(local, JSON.stringify(status))
  }

  async #end(local: LocalPod, signal: NodeJS.Signals): Promise<void> {
    await Promise.all(local.containers.map((container) => container.stop(signal)))
    this.#running.delete(local.object.metadata.uid)
  }
}
