import { setImmediate } from 'node:timers/promises'
import type { Clock } from '../../src/dns/ports.js'

const DAY = 86_400_000

interface Timer {
  at: number
  fire: () => void
}

/** Time that passes only when everything is waiting for it, so an hour takes milliseconds. */
export class VirtualClock implements Clock {
  readonly start = Date.UTC(2027, 0, 1)
  #now = this.start
  /** The next to fire is last. */
  readonly #timers: Timer[] = []

  now(): number {
    return this.#now
  }

  sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
    if (signal?.aborted) return Promise.resolve()
    return new Promise((resolve) => {
      const fire = () => {
        signal?.removeEventListener('abort', fire)
        resolve()
      }
      signal?.addEventListener('abort', fire)
      const at = this.#now + Math.max(milliseconds, 0)
      this.#timers.splice(this.#timers.findLastIndex((timer) => timer.at > at) + 1, 0, { at, fire })
    })
  }

  /** Lets time pass until the work is done. */
  async finish<T>(work: Promise<T>): Promise<T> {
    const progress = { done: false }
    const settle = () => (progress.done = true)
    void work.then(settle, settle)
    const limit = this.#now + DAY
    for (;;) {
      // Everything that can run without the clock does so first.
      await setImmediate()
      if (progress.done) return work
      const timer = this.#timers.pop()
      if (!timer || timer.at > limit) throw new Error('The work never ends.')
      this.#now = timer.at
      timer.fire()
    }
  }

  advance(milliseconds: number): Promise<void> {
    return this.finish(this.sleep(milliseconds))
  }
}
