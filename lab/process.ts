import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { constants } from 'node:os'
import { basename, resolve } from 'node:path'
import { findProgram } from './programs.js'
import { until } from './until.js'

const FAIRLEAD = resolve('dist/fairlead.js')

export interface Options {
  /** Added to this process's environment; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv
  cwd?: string
  input?: string | Uint8Array
}

export interface Result {
  /** Null if a signal ended it. */
  status: number | null
  stdout: string
  stderr: string
}

const children = new Set<Process>()

process.prependListener('exit', () => {
  for (const child of children) child.signal('SIGKILL')
})
// A signal's default action would skip the listener above.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]))
}

/** A child that cannot outlive this process. */
export class Process {
  stdout = ''
  stderr = ''
  readonly exited: Promise<Result>
  readonly #name: string
  readonly #child: ChildProcessWithoutNullStreams

  constructor(command: string, args: readonly string[], { env, cwd, input }: Options) {
    this.#name = basename(command)
    // In a group of its own, so that killing it takes its workers too.
    const child = spawn(findProgram(command) ?? command, args, {
      cwd,
      env: { ...process.env, ...env },
      detached: true,
    })
    this.#child = child
    children.add(this)
    child.stdout.setEncoding('utf8').on('data', (text: string) => (this.stdout += text))
    child.stderr.setEncoding('utf8').on('data', (text: string) => (this.stderr += text))
    child.on('error', (error) => (this.stderr += error.message))
    // A program may end without reading its input.
    child.stdin.on('error', () => undefined).end(input)
    this.exited = new Promise((resolve) => {
      child.on('close', (status) => {
        children.delete(this)
        resolve({ status, stdout: this.stdout, stderr: this.stderr })
      })
    })
  }

  get pid(): number {
    if (this.#child.pid === undefined) throw new Error(`${this.#name} could not be started`)
    return this.#child.pid
  }

  get running(): boolean {
    return children.has(this)
  }

  /** Like `until`, but fails at once, and with the program's last words, if it ends first. */
  async until<T>(what: string, look: () => Promise<T | false | null> | T | null): Promise<T> {
    const outcome = await until(what, async () => {
      const ended = !this.running
      const value = await look()
      return value ? { value } : ended && { problem: `${this.#name} ended before ${what}` }
    }).catch((error: unknown) => ({ problem: String(error) }))
    if (!('problem' in outcome)) return outcome.value
    throw new Error(`${outcome.problem ?? ''}\n${(this.stdout + this.stderr).slice(-3000)}`)
  }

  /** Waits for a match in all that it has printed, on either stream. */
  waitFor(pattern: RegExp): Promise<RegExpExecArray> {
    return this.until(
      `output that matches ${String(pattern)}`,
      () => pattern.exec(this.stderr) ?? pattern.exec(this.stdout),
    )
  }

  signal(signal: NodeJS.Signals): void {
    if (!this.running || this.#child.pid === undefined) return
    try {
      process.kill(signal === 'SIGKILL' ? -this.#child.pid : this.#child.pid, signal)
    } catch {
      // It ended a moment ago.
    }
  }

  /** Ends it, by force if it takes longer than a pod's usual grace period. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<Result> {
    this.signal(signal)
    return this.finish(30_000)
  }

  /** Waits for its end, and kills it if that takes too long. */
  async finish(timeoutMs: number): Promise<Result> {
    const timer = setTimeout(() => {
      this.stderr += `\n${this.#name} was killed after ${timeoutMs / 1000} s`
      this.signal('SIGKILL')
    }, timeoutMs)
    const result = await this.exited
    clearTimeout(timer)
    return result
  }
}

export function start(command: string, args: readonly string[], options: Options = {}): Process {
  return new Process(command, args, options)
}

export function run(
  command: string,
  args: readonly string[],
  { timeoutMs = 120_000, ...options }: Options & { timeoutMs?: number } = {},
): Promise<Result> {
  return start(command, args, options).finish(timeoutMs)
}

export function startFairlead(args: readonly string[], options?: Options): Process {
  return start(process.execPath, [FAIRLEAD, ...args], options)
}

export function runFairlead(
  args: readonly string[],
  options?: Options & { timeoutMs?: number },
): Promise<Result> {
  return run(process.execPath, [FAIRLEAD, ...args], options)
}

/** The standard output of a run that had to succeed. */
export function outputOf({ status, stdout, stderr }: Result): string {
  if (status !== 0) throw new Error(`Exit status ${String(status)}: ${stderr}${stdout}`)
  return stdout
}
