import { setTimeout as sleep } from 'node:timers/promises'
import { start, type Process } from '../process.js'

const PAUSE_MS = 100

export interface Command {
  /** Node's, so the script comes first. */
  args: readonly string[]
  env: NodeJS.ProcessEnv
  /** Without one it runs once. With one it is started again whenever it ends. */
  readinessUrl?: string
}

/** A container of the chart, as a local process. */
export class Container {
  ready = false
  /** Set once it has ended for good. Null if a signal ended it. */
  exitStatus: number | null | undefined
  /** Every process that it has been, the present one last. */
  readonly runs: Process[] = []
  #held = false
  #ending = false
  readonly #ended: Promise<void>

  constructor(
    readonly name: string,
    private readonly command: Command,
    private readonly onChange: () => void,
  ) {
    this.#ended = this.#supervise()
  }

  get log(): string {
    return this.runs.map(({ stdout, stderr }) => stdout + stderr).join('')
  }

  /** A crash: it is started again. */
  kill(): void {
    this.runs.at(-1)?.signal('SIGKILL')
  }

  /** Kills it, and keeps it down until `release`. */
  async hold(): Promise<void> {
    this.#held = true
    await this.runs.at(-1)?.stop('SIGKILL')
  }

  release(): void {
    this.#held = false
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    this.#ending = true
    await this.runs.at(-1)?.stop(signal)
    await this.#ended
  }

  async #supervise(): Promise<void> {
    const { args, env, readinessUrl } = this.command
    while (!this.#ending) {
      if (!this.#held) {
        const run = start(process.execPath, args, { env })
        this.runs.push(run)
        while (readinessUrl && run.running) await this.#probe(readinessUrl, run)
        const { status } = await run.exited
        this.#setReady(false)
        if (!readinessUrl) {
          this.exitStatus = status
          this.onChange()
          return
        }
      }
      await sleep(PAUSE_MS)
    }
  }

  async #probe(url: string, run: Process): Promise<void> {
    const answer = await fetch(url).catch(() => undefined)
    await answer?.body?.cancel()
    this.#setReady(answer?.ok ?? false)
    await Promise.race([sleep(this.ready ? 1000 : PAUSE_MS), run.exited])
  }

  #setReady(ready: boolean): void {
    if (ready === this.ready) return
    this.ready = ready
    this.onChange()
  }
}
