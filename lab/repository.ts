import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { scratchFolder } from './scratch.js'

/** Contents by path. Null deletes a file. */
export type Files = Readonly<Record<string, string | Uint8Array | null>>

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name)
    mkdirSync(dirname(path), { recursive: true })
    if (content === null) rmSync(path)
    else writeFileSync(path, content)
  }
}

export function folderWith(files: Files): string {
  const folder = scratchFolder()
  writeFiles(folder, files)
  return folder
}

/** A scratch git repository that owes nothing to the user's own git settings. */
export class Repository {
  readonly folder = scratchFolder()

  static with(files: Files): Repository {
    const repository = new Repository()
    repository.git('init', '--initial-branch=main')
    repository.commit(files)
    return repository
  }

  /** As CI checks out: one commit and no history. */
  shallowClone(): Repository {
    const clone = new Repository()
    clone.git('clone', '--depth=1', `file://${this.folder}`, '.')
    return clone
  }

  /** Returns the new commit's id. */
  commit(files: Files = {}): string {
    writeFiles(this.folder, files)
    this.git('add', '--all')
    this.git('commit', '--allow-empty', '--message=Change')
    return this.git('rev-parse', 'HEAD')
  }

  git(...args: string[]): string {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com']
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' }
    const options = { cwd: this.folder, env, stdio: 'pipe', encoding: 'utf8' } as const
    return execFileSync('git', [...identity, ...args], options).trim()
  }
}
