import type { KubeClient } from '../../src/kube/client.js'
import { watch } from '../../src/kube/watch.js'

const RETRY_MS = 300

/** Runs `reconcile`, never twice at once, at each change under `paths` and soon after a failure. */
export class ControlLoop {
  /** Why the last run failed, if it did. */
  failure: string | undefined
  readonly #stop = new AbortController()
  #last: Promise<void> = Promise.resolve()
  #queued = false

  constructor(
    client: KubeClient,
    paths: readonly string[],
    private readonly reconcile: () => Promise<void>,
  ) {
    const run = () => void this.run()
    const { signal } = this.#stop
    for (const path of paths) {
      void watch(client, path, { signal, metadataOnly: true, onEvent: run, onListed: run })
    }
  }

  /** Resolves at the end of a run that began after this call. */
  run(): Promise<void> {
    if (this.#queued) return this.#last
    this.#queued = true
    this.#last = this.#last.then(async () => {
      this.#queued = false
      if (this.#stop.signal.aborted) return
      try {
        await this.reconcile()
        this.failure = undefined
      } catch (error) {
        this.failure = String(error)
        setTimeout(() => void this.run(), RETRY_MS).unref()
      }
    })
    return this.#last
  }

  async stop(): Promise<void> {
    this.#stop.abort()
    await this.#last
  }
}
