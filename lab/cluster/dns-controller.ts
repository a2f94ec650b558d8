import { setTimeout as sleep } from 'node:timers/promises'
import type { KubeClient } from '../../src/kube/client.js'
import type { Zone } from '../aws/zone.js'
import { DnsControllerModel } from '../dns-controller/model.js'
import { until } from '../until.js'
import { ControlLoop } from './control-loop.js'
import type { Machine } from './machines.js'
import { modelZoneOf, tickAgainst } from './model-wiring.js'
import { listAll, podPath, PODS, removePod, SERVICES, SYSTEM_PODS } from './objects.js'
import type { Pod, Workload } from './objects.js'

const DEPLOYMENTS = '/apis/apps/v1/namespaces/kube-system/deployments'
const DEPLOYMENT = `${DEPLOYMENTS}/dns-controller`

/** How long its process takes to start, and to end. While it ends it still writes. */
const START_MS = 300
const STOP_MS = 300

/**
 * dns-controller's pod follows its Deployment, and the model runs while the pod does. It ticks at
 * every change, where the real one waits up to 5 s, so no claim slips by between two ticks.
 */
export class DnsController {
  /** How many processes have run. */
  starts = 0
  #process?: { uid: string; model: DnsControllerModel }
  readonly #deployment: ControlLoop
  readonly #ticks: ControlLoop

  constructor(
    private readonly client: KubeClient,
    private readonly zone: Zone,
    private readonly masters: () => readonly Machine[],
  ) {
    this.#deployment = new ControlLoop(client, [DEPLOYMENTS, SYSTEM_PODS], () => this.#follow())
    this.#ticks = new ControlLoop(client, [PODS, SERVICES], () => this.#tick())
  }

  deployment(): Promise<Workload> {
    return this.client.get<Workload>(DEPLOYMENT)
  }

  async scale(replicas: number): Promise<void> {
    await this.client.patch(DEPLOYMENT, { spec: { replicas } })
  }

  /** Waits until it runs and has published what it wants. A wedged one never does. */
  async settle(): Promise<void> {
    await until('dns-controller to run and publish', async () => {
      await this.#deployment.run()
      const process = this.#process
      await this.#ticks.run()
      if (this.#ticks.failure) throw new Error(this.#ticks.failure)
      return process
    })
  }

  async restart(): Promise<void> {
    const { starts } = this
    for (const pod of await this.#pods()) await this.client.delete(podPath(pod))
    await until('a new dns-controller', () => this.starts > starts)
    await this.settle()
  }

  async stop(): Promise<void> {
    await Promise.all([this.#deployment.stop(), this.#ticks.stop()])
  }

  #pods(): Promise<Pod[]> {
    return listAll(this.client, SYSTEM_PODS, { labelSelector: 'k8s-app=dns-controller' })
  }

  async #follow(): Promise<void> {
    const { metadata, spec, status } = await this.deployment()
    const [pod] = await this.#pods()
    if (pod?.metadata.uid !== this.#process?.uid) this.#process = undefined

    if (pod?.metadata.deletionTimestamp) {
      await sleep(STOP_MS)
      this.#process = undefined
      await this.#ticks.run()
      await removePod(this.client, pod)
    } else if (pod && spec.replicas === 0) {
      await this.client.delete(podPath(pod))
    } else if (pod && !this.#process) {
      await sleep(START_MS)
      this.#process = {
        uid: pod.metadata.uid,
        model: new DnsControllerModel(modelZoneOf(this.zone)),
      }
      this.starts += 1
      await this.#ticks.run()
    } else if (!pod && spec.replicas !== 0) {
      await this.client.create(SYSTEM_PODS, {
        metadata: { ...spec.template.metadata, generateName: 'dns-controller-' },
        spec: { ...spec.template.spec, nodeName: this.masters()[0]?.name },
      })
    }
    if (status.observedGeneration === metadata.generation) return
    const observed = { observedGeneration: metadata.generation }
    await this.client.patch(`${DEPLOYMENT}/status`, { status: observed })
  }

  async #tick(): Promise<void> {
    if (this.#process) await tickAgainst(this.client, this.#process.model)
  }
}
