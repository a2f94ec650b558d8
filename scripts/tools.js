// Finds the real programs that the tests run, and installs the missing ones into .tools/.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { root } from './root.js'

const FOLDER = join(root, '.tools')

/** One conda-forge environment each, so that one that cannot be had costs only its own tests. */
const ENVIRONMENTS = {
  kubernetes: {
    programs: ['kube-apiserver', 'etcd', 'kubectl', 'helm'],
    packages: ['kubernetes-server=1.34.3', 'kubernetes-client=1.34.3', 'kubernetes-helm=4', 'etcd'],
  },
}

function found(program, path) {
  return path.split(delimiter).some((folder) => existsSync(join(folder, program)))
}

/** Returns the PATH for the tests. A test whose program is still missing skips and says why. */
export async function provideTools() {
  let path = process.env.PATH ?? ''
  const installer = ['micromamba', 'mamba', 'conda'].find((program) => found(program, path))
  for (const [name, { programs, packages }] of Object.entries(ENVIRONMENTS)) {
    const prefix = join(FOLDER, name)
    path += delimiter + join(prefix, 'bin')
    if (!installer || programs.every((program) => found(program, path))) continue
    console.error(`Installing ${programs.join(', ')} from conda-forge into .tools/${name}`)
    const flags = ['-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge']
    spawnSync(installer, ['create', ...flags, ...packages], { stdio: ['ignore', 'ignore', 2] })
  }
  return path
}
