import { JobError } from '../engine/job-error.js'
import { didYouMean } from '../engine/suggest.js'
import type { Git } from './git.js'

/**
 * What `--base REF` compares with: the commit at which HEAD left REF, so that work which has
 * landed there since does not look undone. A tree, such as `REF^{tree}`, is taken as it is.
 */
export function startingPoint(git: Git, ref: string): { tree?: string; caveat?: string } {
  const commit = git.resolve(`${ref}^{commit}`)
  if (commit === undefined) {
    const tree = git.resolve(`${ref}^{tree}`)
    // Before the first commit there is no HEAD, and everything is new.
    if (tree !== undefined || ref === 'HEAD') return { tree }
    throw new JobError(`--base ${ref} is neither a path nor a git revision. ${advice(git, ref)}`)
  }
  const fork = git.parentsOfHead().includes(commit) ? commit : git.mergeBase(commit)
  if (fork !== undefined) return { tree: fork }
  const caveat = git.isShallow()
    ? `This clone is too shallow to show where HEAD left ${ref}, so the base is ${ref} itself. To leave out what has landed there since, run: git fetch --unshallow`
    : `HEAD and ${ref} share no history, so the base is ${ref} itself.`
  return { tree: commit, caveat }
}

function advice(git: Git, ref: string): string {
  if (/^[./]|\/$/.test(ref)) return 'Check the path.'
  const [, start] = /^(.+?)\.\./.exec(ref) ?? []
  if (start) return `Give one revision and no range, such as ${start}.`
  const shallow = git.isShallow()
  const run = `${shallow ? 'This clone is shallow. Run' : 'If it is on the remote, run'}:\n  git fetch`
  if (/^[0-9a-f]{40,64}$/.test(ref)) return `${run}${shallow ? ' --depth=1' : ''} origin ${ref}`
  // Only a branch can be fetched by name: HEAD~3 or a short id comes with the history.
  if (/^[0-9a-f]{7,}$/.test(ref) || !/^\w[\w./+-]*$/.test(ref)) {
    return shallow ? `${run} --unshallow` : 'Check it with git log.'
  }
  const name = ref.replace(/^refs\/(?:heads|remotes)\//, '')
  const remote = git.remotes().find((remote) => name.startsWith(`${remote}/`))
  const refspec = remote
    ? `${remote} ${name.slice(remote.length + 1)}:refs/remotes/${name}`
    : `origin ${name}:${name}`
  const guess = didYouMean(ref, git.branchesAndTags())
  return `${guess} ${run}${shallow ? ' --unshallow' : ''} ${refspec}`.trimStart()
}
