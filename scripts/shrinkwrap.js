// Pins the packed package's dependencies, so that none floats to a release that drops Node 20.
// npm honours it in an install from a registry, and not in one from a tarball or from git.
// The file exists only while npm packs: in a checkout it would override package-lock.json.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './root.js'

const shrinkwrap = join(root, 'npm-shrinkwrap.json')

if (process.argv.includes('--remove')) {
  rmSync(shrinkwrap, { force: true })
} else {
  const lock = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'))
  const needed = Object.entries(lock.packages).filter(([, { dev }]) => !dev)
  lock.packages = Object.fromEntries(needed)
  delete lock.packages[''].devDependencies
  writeFileSync(shrinkwrap, `${JSON.stringify(lock, undefined, 2)}\n`)
}
