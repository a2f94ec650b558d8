// Finds the real programs that the tests run, and installs the missing ones if it can.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { root } from './root.js'

const FOLDER = join(root, '.tools')
const LINKS = join(FOLDER, 'bin')

/** One conda-forge environment each, so that one that cannot be had costs only its own tests. */
const CONDA = {
  kubernetes: {
    programs: ['kube-apiserver', 'etcd', 'kubectl', 'helm'],
    packages: ['kubernetes-server=1.34.3', 'kubernetes-client=1.34.3', 'kubernetes-helm=4', 'etcd'],
  },
  helm3: { programs: ['helm3'], packages: ['kubernetes-helm=3'], realName: 'helm' },
  moto: { programs: ['moto_server'], packages: ['moto', 'flask', 'flask-cors'] },
  actionlint: { programs: ['actionlint'], packages: ['actionlint'] },
}

/** Debian's packages, and a file of each. */
const DEBIAN = {
  haproxy: 'haproxy',
  nginx: 'nginx',
  'libnginx-mod-stream': '/usr/lib/nginx/modules/ngx_stream_module.so',
  nftables: 'nft',
  iproute2: 'ip',
  prometheus: 'promtool',
}

// Debian keeps servers in sbin, which is on root's PATH only.
const PATH = [process.env.PATH, LINKS, '/usr/sbin', '/sbin'].join(delimiter)

function found(file) {
  const folders = file.startsWith('/') ? [''] : PATH.split(delimiter)
  return folders.some((folder) => existsSync(join(folder, file)))
}

function run(command, ...args) {
  return spawnSync(command, args, { stdio: ['ignore', 'ignore', 2] }).status === 0
}

/** Only the programs are linked, so that no environment's Python or Helm hides another. */
function installFromConda() {
  const installer = ['micromamba', 'mamba', 'conda'].find(found)
  for (const [name, { programs, packages, realName }] of Object.entries(CONDA)) {
    if (!installer || programs.every(found)) continue
    console.error(`Installing ${programs.join(', ')} from conda-forge into .tools/${name}`)
    const flags = ['-y', '-q', '-p', join(FOLDER, name), '--override-channels', '-c', 'conda-forge']
    if (!run(installer, 'create', ...flags, ...packages)) continue
    mkdirSync(LINKS, { recursive: true })
    for (const program of programs) {
      rmSync(join(LINKS, program), { force: true })
      symlinkSync(join('..', name, 'bin', realName ?? program), join(LINKS, program))
    }
  }
}

/** These go into the system, so only root does it, or CI through sudo. Nobody is asked. */
function installFromDebian() {
  const missing = Object.keys(DEBIAN).filter((name) => !found(DEBIAN[name]))
  const isRoot = process.getuid?.() === 0
  if (missing.length === 0 || !found('apt-get') || !(isRoot || process.env.CI)) return
  console.error(`Installing ${missing.join(', ')} with apt-get`)
  const apt = [
    ...(isRoot ? [] : ['sudo', '-n']),
    'env',
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
  ]
  run(...apt, 'update', '-qq')
  run(...apt, 'install', '-qq', '--no-install-recommends', ...missing)
}

/** Returns the PATH for the tests. A test whose program is still missing skips and says why. */
export async function provideTools() {
  installFromConda()
  installFromDebian()
  return PATH
}
