/** The same seed always gives the same numbers (SplitMix32). */
export class Random {
  #state: number

  constructor(seed: number) {
    this.#state = seed
  }

  /** Both ends are possible. */
  between(least: number, most: number): number {
    this.#state = (this.#state + 0x9e3779b9) | 0
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return least + (((mixed ^ (mixed >>> 15)) >>> 0) % (most - least + 1))
  }

  oneIn(odds: number): boolean {
    return this.between(1, odds) === 1
  }

  /** In milliseconds. */
  seconds(least: number, most: number): number {
    return this.between(least * 1000, most * 1000)
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T
  }
}
