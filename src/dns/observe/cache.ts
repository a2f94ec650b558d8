import type { Clock } from '../ports.js'

/** Remembers answers for a while. A failure is not remembered. */
export class Cache<T> {
  readonly #entries = new Map<string, { value: T; until: number }>()

  constructor(
    readonly clock: Clock,
    readonly lifetime: number,
  ) {}

  async get(key: string, load: () => Promise<T>): Promise<T> {
    const entry = this.#entries.get(key)
    if (entry && this.clock.now() < entry.until) return entry.value
    const value = await load()
    this.#entries.set(key, { value, until: this.clock.now() + this.lifetime })
    return value
  }

  clear(): void {
    this.#entries.clear()
  }
}
