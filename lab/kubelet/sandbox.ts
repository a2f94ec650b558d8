import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readlinkSync, writeFileSync } from 'node:fs'
import { scratchFolder } from '../scratch.js'
import { until } from '../until.js'

/** The node's address. The sandbox has no route to anything else. */
export const NODE_ADDRESS = '10.0.0.1'

/** Runs as the first process of the new namespaces, with a scratch folder as $0. */
const SET_UP = `
set -e
until [ "$(id -u)" = 0 ]; do sleep 0.05; done
ip link set lo up
ip link add eth0 type veth peer name eth1
ip address add ${NODE_ADDRESS}/24 dev eth0
ip link set eth0 up
ip link set eth1 up
mount --bind /proc/sys /proc/sys
for path in /proc/sys $(awk '$3 ~ /^cgroup/ { print $2 }' /proc/mounts); do
  mount -o remount,bind,ro "$path"
done
for path in /var/lib /var/log /run; do
  mkdir -p "$0$path"
  mount --bind "$0$path" "$path"
done
echo '127.0.0.1 localhost' > "$0/hosts"
mount --bind "$0/hosts" /etc/hosts
mkdir -m 1777 "$0/tmp"
mount --make-rshared /
TMPDIR="$0/tmp" FAIRLEAD_SANDBOX=1 "$@"
`

export function isSandboxed(): boolean {
  return process.env.FAIRLEAD_SANDBOX === '1'
}

/**
 * Runs a script in user, network, mount and process namespaces of its own, where a kubelet cannot
 * change the machine, and returns its exit status. All that it started ends with it. Needs root.
 */
export async function runSandboxed(script: string): Promise<number> {
  const namespaces = ['--user', '--net', '--mount', '--pid', '--uts', '--ipc']
  const options = ['--fork', '--keep-caps', '--mount-proc', '--kill-child']
  const command = ['sh', '-c', SET_UP, scratchFolder(), process.execPath, script]
  const child = spawn('unshare', [...namespaces, ...options, ...command], { stdio: 'inherit' })
  process.once('exit', () => child.kill('SIGKILL'))

  const folder = `/proc/${String(child.pid)}`
  const ours = readlinkSync('/proc/self/ns/user')
  await until('the user namespace exists', () => readlinkSync(`${folder}/ns/user`) !== ours)
  // With a map of one id, runc cannot mount devpts.
  for (const map of ['gid_map', 'uid_map']) writeFileSync(`${folder}/${map}`, '0 0 65536')

  const [status] = (await once(child, 'exit')) as [number | null]
  return status ?? 1
}
