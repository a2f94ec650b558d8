// fairlead check beside conftest, on the same kOps specs: node scripts/run.js bench/check.ts [COUNT…]
// Needs GNU time, and conftest on PATH (micromamba create -p DIR -c conda-forge conftest).
import assert from 'node:assert/strict'
import { resolve } from 'node:path'
import { findProgram } from '../lab/programs.js'
import { folderWith } from '../lab/repository.js'
import { measure } from './check/measure.js'
import { generatedSpec } from './check/spec.js'
import { median } from './figures.js'

const counts = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 1000, 10_000]
assert(findProgram('conftest'), 'conftest is not on PATH; conda-forge has it')

const FAIRLEAD = [process.execPath, resolve('dist/fairlead.js'), 'check', 'specs']
const CONFTEST = [
  'conftest',
  'test',
  '--no-color',
  '--policy',
  resolve('bench/check/policy.rego'),
  'specs',
]

const faultsIn = (output: string, pattern: RegExp): string[] =>
  [...output.matchAll(pattern)].map(({ groups }) => `${groups.file} ${groups.rule}`).sort()

console.log(
  '| specs | faults | fairlead CPU | conftest CPU | ratio | fairlead memory | conftest memory | ratio |',
)
console.log('| ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |')
for (const count of counts) {
  const specs = Array.from({ length: count }, (_, i) => [`specs/${i}.yaml`, generatedSpec(i)])
  const folder = folderWith(Object.fromEntries(specs))
  const [ours, theirs] = [[], []]
  for (let round = 0; round < (count === 1 ? 15 : 3); round += 1) {
    ours.push(measure(FAIRLEAD, folder))
    theirs.push(measure(CONFTEST, folder))
  }

  const faults = faultsIn(ours[0].stdout, /^(?:error|warning) +(?<rule>\S+) +(?<file>\S+?):\d/gm)
  assert(faults.length > 0, ours[0].stderr)
  assert.deepEqual(
    faults,
    faultsIn(theirs[0].stdout, /^(?:FAIL|WARN) - (?<file>\S+) - main - (?<rule>\S+):/gm),
  )

  const compared = (field, unit, digits) => {
    const [a, b] = [ours, theirs].map((runs) => median(runs.map((run) => run[field])))
    return `${a.toFixed(digits)} ${unit} | ${b.toFixed(digits)} ${unit} | ${(b / a).toFixed(1)}`
  }
  console.log(
    `| ${count} | ${faults.length} | ${compared('cpu', 's', 2)} | ${compared('memory', 'MB', 0)} |`,
  )
}
