import { Unreachable } from './ports.js'
import type { Written } from './steps.js'

/** What can fail: one of the two looks, or a write to one object. */
export type Source = 'cluster' | 'survey' | Written

export function isAws(source: Source): boolean {
  return source === 'survey' || source.startsWith('record ')
}

/** How often in a row something may be unreachable before we stop counting on it. */
const PATIENCE = 4

/** The failures of one pass. */
export class Failures {
  readonly #bySource = new Map<Source, { count: number; error: unknown }>()

  /** Returns how often in a row the source has failed. */
  note(source: Source, error: unknown): number {
    const count = (this.#bySource.get(source)?.count ?? 0) + 1
    this.#bySource.set(source, { count, error })
    return count
  }

  forgive(source: Source): void {
    this.#bySource.delete(source)
  }

  /** A refusal needs no second try. */
  isLasting(source: Source): boolean {
    const failure = this.#bySource.get(source)
    return !!failure && (failure.count >= PATIENCE || !(failure.error instanceof Unreachable))
  }

  lasting(): Source[] {
    return [...this.#bySource.keys()].filter((source) => this.isLasting(source))
  }

  throwIfLasting(...sources: Source[]): void {
    const source = sources.find((candidate) => this.isLasting(candidate))
    if (source) throw this.#bySource.get(source)?.error
  }

  clear(): void {
    this.#bySource.clear()
  }
}
