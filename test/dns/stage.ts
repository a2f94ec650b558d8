// A world in memory, and the moves that the controller's tests make in it.
import { intercept, isWrite, type Call, type Interceptor } from '../../lab/memory/intercept.js'
import { NAME, World, type WorldOptions } from '../../lab/memory/world.js'
import { release } from '../../src/dns/release.js'
import { run } from '../../src/dns/run.js'
import { sync } from '../../src/dns/sync.js'
import { PAUSED_ANNOTATION } from '../../src/kube/names.js'
import { normalizeName } from '../../src/net/dns-name.js'

export const MASTERS = ['10.0.1.1', '10.0.1.2', '10.0.1.3']
export const ALIAS = ['api-prod']

export class Stage {
  /** Every call that the controller has made. */
  calls: Call[] = []
  /** The names that a commit has left without a record. */
  readonly gaps: string[] = []

  static async create(options?: WorldOptions): Promise<Stage> {
    return new Stage(await World.create(options))
  }

  /** The names are held, and all is quiet. */
  static async held(options?: WorldOptions): Promise<Stage> {
    const stage = await Stage.create(options)
    await stage.sync()
    await stage.wait(10)
    stage.calls = []
    return stage
  }

  constructor(readonly world: World) {
    world.zone.onCommit((changes) => {
      const names = changes.map((change) => normalizeName(change.ResourceRecordSet.Name))
      this.gaps.push(...names.filter((name) => world.zone.recordsAt(name).length === 0))
    })
  }

  /** The first interceptor is nearest to the world. */
  ports(...interceptors: Interceptor[]) {
    const record: Interceptor = (call, proceed) => (this.calls.push(call), proceed())
    return [record, ...interceptors.filter(Boolean)].reduce(intercept, this.world.ports)
  }

  sync(...interceptors: Interceptor[]) {
    return this.world.clock.finish(sync(this.world.settings, this.ports(...interceptors)))
  }

  release(...interceptors: Interceptor[]) {
    return this.world.clock.finish(release(this.world.settings, this.ports(...interceptors)))
  }

  /** Starts a sidecar, which runs whenever time passes. */
  start({ ports = this.ports(), ...options } = {}) {
    const stopper = new AbortController()
    const seen = { reports: [], errors: [], leading: [] }
    const observer = {
      onReport: (report) => seen.reports.push(report),
      onError: (error) => seen.errors.push(error),
      onLeadership: (leading) => seen.leading.push(leading),
    }
    const running = run(this.world.settings, ports, {
      observer,
      signal: stopper.signal,
      ...options,
    })
    return { ...seen, stop: () => (stopper.abort(), this.world.clock.finish(running)) }
  }

  wait(seconds: number) {
    return this.world.clock.advance(seconds * 1000)
  }

  /** Replaces each of these masters in turn. */
  async roll(olds = this.world.masters.all) {
    const { masters } = this.world
    for (const old of olds) {
      masters.kill(old)
      masters.remove(old)
      await this.wait(20)
      await masters.add()
      await this.wait(20)
    }
  }

  get writes(): string[] {
    return this.calls.filter(isWrite).map(({ method }) => method)
  }

  get replicas(): number {
    return this.world.cluster.objects.dnsController.replicas
  }

  get paused(): boolean {
    return PAUSED_ANNOTATION in this.world.cluster.objects.dnsController.annotations
  }

  get heldNames(): readonly string[] {
    return this.world.cluster.objects.gate.names
  }

  get record(): string[] {
    return this.world.lookUp(NAME)
  }

  get events(): string[] {
    return this.world.cluster.objects.events.map(({ reason }) => reason)
  }
}

export const writeOf = (method: string) => (call: Call) => call.method === method && isWrite(call)

/** Handles the first call that matches, and lets all others through. */
export function once(matches: (call: Call) => boolean, handle: Interceptor): Interceptor {
  let done = false
  return (call, proceed) => {
    if (done || !matches(call)) return proceed()
    done = true
    return handle(call, proceed)
  }
}

export function failing(matches: (call: Call) => boolean, error: Error): Interceptor {
  return (call, proceed) => (matches(call) ? Promise.reject(error) : proceed())
}

/** The process dies after a write that matches. */
export function crashAfter(matches: (call: Call) => boolean): Interceptor {
  return once(matches, (_, proceed) => proceed().then(() => new Promise(() => undefined)))
}

/** Changes the answers of one method. */
export function altering(method: string, alter: (answer) => unknown): Interceptor {
  return (call, proceed) => (call.method === method ? proceed().then(alter) : proceed())
}
