import t from 'tap'
import { equalNamesSpec } from '../../lab/kops-spec.js'
import { filesPastLimits } from '../../lab/past-limits.js'
import { folderWith, writeFiles } from '../../lab/repository.js'
import { LIMITS } from '../../src/syntax/limits.js'
import { check } from '../cli/check/run.js'

const SMALL_HEAP = { env: { NODE_OPTIONS: '--max-old-space-size=256' } }

t.test('past a limit', async (t) => {
  t.test('a file is refused by name, in little memory, and the run goes on', async (t) => {
    const folder = filesPastLimits()
    writeFiles(folder, { 'z.yaml': equalNamesSpec('z.example.com') })
    const { status, stderr, report, files } = await check(folder, [], SMALL_HEAP)
    t.same([status, stderr, files], [1, '', { judged: 1, skipped: 0, notJudged: 7 }])
    t.match(
      report.findings.filter(({ severity }) => severity === 'error').map(({ message }) => message),
      [
        /aliases.yaml .* aliases expand past the limit of 1,000,000 values/,
        /deep.json .* deeper than the limit of 200 levels/,
        /deep.yaml .* deeper than the limit of 200 levels/,
        /large.json .* larger than the limit of 200 MiB/,
        /large.yaml .* larger than the limit of 32 MiB/,
        /values.json .* the limit of 20,000,000 values/,
        /values.yaml .* the limit of 2,000,000 values/,
        /both api.internal.z.example.com/,
      ],
    )
  })

  t.test('so is standard input', async (t) => {
    const input = Buffer.alloc(LIMITS.otherBytes + 1, 'a: 1\n')
    const { report } = await check(folderWith({}), ['-'], { input })
    t.match(report.findings, [{ message: /<stdin> .* larger than the limit of 32 MiB/ }])
  })
})
