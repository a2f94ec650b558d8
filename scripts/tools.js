// Finds the real programs that the tests run, and installs the missing ones if it can.
import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { root } from './root.js'

const FOLDER = join(root, '.tools')
const LINKS = join(FOLDER, 'bin')

const NODE_PROGRAMS = process.env.FAIRLEAD_TEST_KUBELET
  ? ['kubelet', 'kube-controller-manager', 'kube-scheduler']
  : []

/** One conda-forge environment each, so that one that cannot be had costs only its own tests. */
const CONDA = {
  kubernetes: {
    programs: ['kube-apiserver', 'etcd', 'kubectl', 'helm', ...NODE_PROGRAMS],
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
}

// Debian keeps servers in sbin, which is on root's PATH only.
const PATH = [process.env.PATH, LINKS, '/usr/sbin', '/sbin'].join(delimiter)

function found(file) {
  const folders = file.startsWith('/') ? [''] : PATH.split(delimiter)
  return folders.some((folder) => fs.existsSync(join(folder, file)))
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
    fs.mkdirSync(LINKS, { recursive: true })
    for (const program of programs) {
      fs.rmSync(join(LINKS, program), { force: true })
      fs.symlinkSync(join('..', name, 'bin', realName ?? program), join(LINKS, program))
    }
  }
}

/** These go into the system, so only root does it, or CI through sudo. Nobody is asked. */
function installFromDebian() {
  const missing = Object.keys(DEBIAN).filter((name) => !found(DEBIAN[name]))
  const isRoot = process.getuid?.() === 0
  const isComplete = missing.length === 0 && found('promtool')
  if (isComplete || !found('apt-get') || !(isRoot || process.env.CI)) return
  const apt = [
    ...(isRoot ? [] : ['sudo', '-n']),
    'env',
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
  ]
  run(...apt, 'update', '-qq')
  if (missing.length === 0) return
  console.error(`Installing ${missing.join(', ')} with apt-get`)
  run(...apt, 'install', '-qq', '--no-install-recommends', ...missing)
}

/**
 * conda-forge has no promtool, and Debian 12 has it only inside `prometheus`, which starts a
 * service. So the one file is taken out of the package, which needs no root.
 */
function unpackPromtool() {
  if (found('promtool') || !found('apt-get')) return
  console.error('Unpacking promtool from its Debian package into .tools/bin')
  const cwd = fs.mkdtempSync(join(tmpdir(), 'fairlead-'))
  const download = (name) => spawnSync('apt-get', ['download', name], { cwd }).status === 0
  if (['promtool', 'prometheus'].some(download)) {
    const unpacked = join(cwd, 'usr/bin/promtool')
    run('dpkg-deb', '--extract', join(cwd, fs.readdirSync(cwd)[0]), cwd)
    if (found(unpacked)) fs.cpSync(unpacked, join(LINKS, 'promtool'))
  }
  fs.rmSync(cwd, { recursive: true })
}

/** Returns the PATH for the tests. A test whose program is still missing skips and says why. */
export async function provideTools() {
  installFromConda()
  installFromDebian()
  unpackPromtool()
  return PATH
}
