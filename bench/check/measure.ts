import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder } from '../../lab/scratch.js'

const record = join(scratchFolder(), 'usage')

/** Runs a command under GNU time: its CPU and wall seconds, its peak memory in MB, and its output. */
export function measure(command: string[], cwd: string) {
  const { error, stdout, stderr } = spawnSync(
    'time',
    ['--quiet', '--format=%U %S %e %M', `--output=${record}`, ...command],
    // Extra certificates cost every start of Node 60 ms, and neither program opens a connection.
    {
      cwd,
      encoding: 'utf8',
      maxBuffer: Infinity,
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    },
  )
  if (error) throw new Error('GNU time is missing; run: sudo apt-get install time')
  const [user, system, wall, kilobytes] = readFileSync(record, 'utf8').split(' ').map(Number)
  return { cpu: user + system, wall, memory: kilobytes / 1024, stdout, stderr }
}
