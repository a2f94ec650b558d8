import t from 'tap'
import { run } from '../../lab/process.js'

// In a process of its own: tap's hooks on promises would make it several times slower.
t.test('2,000 seeded schedules keep every invariant and converge', async (t) => {
  const { status, stdout, stderr } = await run(process.execPath, ['.build/lab/simulator/main.js'], {
    timeoutMs: 800_000,
  })
  t.same({ status, report: status === 0 ? '' : stdout + stderr }, { status: 0, report: '' })
  t.match(stdout, /^\| 2000 \|/m)
})
