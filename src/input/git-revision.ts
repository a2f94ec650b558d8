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
    throw new JobError(`--base ${ref} is neither a path nor a git revision.${advice(git, ref)}`)
  }
  const fork = git.parentsOfHead().includes(commit) ? commit : git.mergeBase(commit)
  if (fork !== undefined) return { tree: fork }
  const caveat = git.isShallow()
    ? `This clone is too shallow to show where HEAD left ${ref}, so the base is ${ref} itself. To leave out what has landed there since, run: git fetch --unshallow`
    : `HEAD and ${ref} share no history, so the base is ${ref} itself.`
  return { tree: commit, caveat }
}

function advice(git: Git, ref: string): string {
  const shallow = git.isShallow()
  const preamble = shallow
    ? ' This clone is shallow. Run:\n  '
    : ' If it is on the remote, run:\n  '
  if (/[~^]/.test(ref))
    return shallow ? `${preamble}git fetch --unshallow` : ' Check it with git log.'
  const fetch = `${preamble}git fetch${shallow ? ' --depth=1' : ''} origin`
  if (/^[0-9a-f]{40,64}$/.test(ref)) return `${fetch} ${ref}`
  const branch = ref.replace(/^origin\//, '')
  const target = branch === ref ? `refs/heads/${branch}` : `refs/remotes/${ref}`
  const unshallow = shallow ? ' --unshallow' : ''
  return `${didYouMean(ref, git.branchesAndTags())}${preamble}git fetch${unshallow} origin ${branch}:${target}`
}
