// Installs and builds whatever is missing or stale, so that a fresh clone needs no other step.
// Standard output belongs to the command that follows, so everything here goes to standard error.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './root.js'

if (!existsSync(join(root, 'node_modules/esbuild'))) {
  // The flags undo what an outer `npm install --global` or `--omit=dev` passes down.
  const flags = ['--ignore-scripts', '--include=dev', '--global=false', '--prefix=.']
  const { status } = spawnSync('npm', ['ci', ...flags, '--no-audit', '--no-fund'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  })
  if (status !== 0) process.exit(status ?? 1)
}

const { buildPackage } = await import('./build.js')
await buildPackage()
