import { spawnSync } from 'node:child_process'
import { JobError } from '../engine/job-error.js'
import { reasonOf } from './file-error.js'

export interface Blob {
  id: string
  size: number
}

/** Asks git about one repository. Only plumbing that writes nothing, not even the index. */
export class Git {
  private constructor(readonly root: string) {}

  /** The repository that holds a folder, or git's reason for finding none. */
  static around(folder: string): Git | { refusal: string } {
    const { error, status, stdout, stderr } = spawn(folder, ['rev-parse', '--show-toplevel'])
    if (error) return { refusal: `git cannot be run: ${reasonOf(error)}` }
    return status === 0
      ? new Git(stdout.toString().trimEnd())
      : { refusal: stderr.toString().trim() }
  }

  /** The id of the object that a revision names, if there is one. */
  resolve(revision: string): string | undefined {
    return this.#ask(['rev-parse', '--verify', '--quiet', '--end-of-options', revision])
  }

  mergeBase(commit: string): string | undefined {
    return this.#ask(['merge-base', commit, 'HEAD'])
  }

  /** As the commit itself records them, which a shallow clone hides from every other command. */
  parentsOfHead(): string[] {
    return this.#ask(['cat-file', 'commit', 'HEAD'])?.match(/(?<=^parent )\w+$/gm) ?? []
  }

  isShallow(): boolean {
    return this.#ask(['rev-parse', '--is-shallow-repository']) === 'true'
  }

  branchesAndTags(): string[] {
    return this.#ask(['for-each-ref', '--format=%(refname:short)'])?.split('\n') ?? []
  }

  /** The regular files of a tree, by their path from the root. */
  files(tree: string): Map<string, Blob> {
    const listing = this.#run(['ls-tree', '-r', '-l', '-z', tree]).toString()
    const entries = listing.matchAll(/(?<=^|\0)100\d+ blob (\w+) +(\d+)\t([^\0]+)/g)
    return new Map(
      [...entries].map(([, id = '', size, path = '']) => [path, { id, size: Number(size) }]),
    )
  }

  /** The files that those of the paths lead to that pass through a symbolic link of the tree. */
  linkedFiles(tree: string, paths: readonly string[]): Map<string, Blob> {
    const askable = paths.filter((path) => !path.includes('\n'))
    const questions = askable.map((path) => `${tree}:${path}\n`).join('')
    const answers = this.#run(['cat-file', '--batch-check', '--follow-symlinks'], questions)
      .toString()
      .replace(/^(?:symlink|dangling|loop|notdir) \d+\n/gm, '')
      .split('\n')
    return new Map(
      askable.flatMap((path, index) => {
        const [, id, size] = /^(\w+) blob (\d+)$/.exec(answers[index] ?? '') ?? []
        return id ? [[path, { id, size: Number(size) }] as const] : []
      }),
    )
  }

  /** The former path of each file that has moved between a tree and the work tree. */
  renames(tree: string): Map<string, string> {
    const flags = ['--find-renames', '--diff-filter=R', '--name-status', '-z']
    const listing = this.#run(['diff-index', ...flags, tree, '--']).toString()
    const entries = listing.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)
    return new Map([...entries].map(([, from = '', to = '']) => [to, from]))
  }

  contents(blobs: readonly Blob[]): Map<Blob, Buffer> {
    const output = this.#run(['cat-file', '--batch'], blobs.map(({ id }) => `${id}\n`).join(''))
    let end = -1
    return new Map(
      blobs.map((blob) => {
        const start = output.indexOf('\n', end + 1) + 1
        end = start + blob.size
        return [blob, output.subarray(start, end)]
      }),
    )
  }

  #ask(args: readonly string[]): string | undefined {
    const { status, stdout } = spawn(this.root, args)
    return status === 0 ? stdout.toString().trim() : undefined
  }

  #run(args: readonly string[], input?: string): Buffer {
    const { error, status, stdout, stderr } = spawn(this.root, args, input)
    if (status === 0) return stdout
    const reason = error ? reasonOf(error) : stderr.toString().trim()
    throw new JobError(`Cannot read the base from git: ${reason}\nFetch it again, or run git fsck.`)
  }
}

function spawn(folder: string, args: readonly string[], input?: string) {
  return spawnSync('git', ['-C', folder, ...args], { input, maxBuffer: Infinity })
}
