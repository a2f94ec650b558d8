import type { Clock } from './ports.js'

/** A sleep that news cuts short, also news that came just before it. */
export class Alarm {
  #rung = false
  #sleeping?: AbortController

  constructor(readonly clock: Clock) {}

  ring(): void {
    this.#rung = true
    this.#sleeping?.abort('woken')
  }

  async sleep(milliseconds: number): Promise<void> {
    if (!this.#rung) {
      this.#sleeping = new AbortController()
      await this.clock.sleep(milliseconds, this.#sleeping.signal)
      this.#sleeping = undefined
    }
    this.#rung = false
  }
}
