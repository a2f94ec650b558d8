import type { Change, Document, Platform, Run, Settings } from './platform.js'
import type { Subject } from './types.js'

/** An input, or one document of it, that could not be judged. */
export interface UnreadInput extends Subject {
  kind: 'unread-input'
  cause: string
  /** The template language that it holds, if any. */
  template?: string
  /** What to do, if it is not a file that can be mended. */
  remedy?: string
}

/** Everything that rules can judge in one version of the inputs. */
export interface Scene {
  subjects: readonly Subject[]
  changes?: readonly Change[]
}

/** Collects the parts of a run, one input at a time, and then links them. */
export class Reading {
  readonly #parts = new Map<Platform, unknown[]>()
  readonly #unread: UnreadInput[] = []

  constructor(readonly platforms: readonly Platform[]) {}

  /** Returns whether any platform recognised the document. */
  addDocument(document: Document): boolean {
    let recognised = false
    for (const platform of this.platforms) {
      if (platform.read && this.addParts(platform, platform.read(document))) recognised = true
    }
    return recognised
  }

  /** Returns whether there were any. If `parts` throws, none of them is kept. */
  addParts(platform: Platform, parts: Iterable<unknown>): boolean {
    const read = [...parts]
    if (read.length === 0) return false
    const kept = this.#parts.get(platform) ?? []
    for (const part of read) kept.push(part)
    this.#parts.set(platform, kept)
    return true
  }

  addUnread(input: Pick<UnreadInput, 'at' | 'cause' | 'template' | 'remedy'>): void {
    this.#unread.push({ kind: 'unread-input', id: input.at.origin, ...input })
  }

  link(settings: Settings): Scene {
    const linked = new Map<Platform, readonly Subject[]>()
    const run: Run = {
      settings,
      subjectsOf: <S extends Subject>(platform: Platform<unknown, S>) => {
        const parts = this.#parts.get(platform) ?? []
        if (!linked.has(platform)) linked.set(platform, platform.link?.(parts, run) ?? [])
        return linked.get(platform) as readonly S[]
      },
    }
    const subjects = this.platforms.flatMap((platform) => run.subjectsOf(platform))
    const changes = [...this.#parts].flatMap(([platform, parts]) => [
      ...(platform.changes?.(parts, run) ?? []),
    ])
    return { subjects: [...this.#unread, ...subjects], changes }
  }
}
