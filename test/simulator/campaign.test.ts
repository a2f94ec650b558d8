import t from 'tap'
import { run } from '../../lab/process.js'
import { campaign } from '../../lab/simulator/campaign.js'

// In a process of its own: tap's hooks on promises would make it several times slower.
t.test('2,000 seeded schedules keep every invariant and converge', async (t) => {
  const { status, stdout, stderr } = await run(process.execPath, ['.build/lab/simulator/main.js'], {
    timeoutMs: 800_000,
  })
  t.same({ status, report: status === 0 ? '' : stdout + stderr }, { status: 0, report: '' })
  t.match(stdout, /^\| 2000 \|/m)
})

const RARE = {
  'a move that turns INSYNC in the middle of a look': 5316,
  'a second name whose AAAA record alone is still on the former balancer': 6383,
}

t.test('schedules too rare for those 2,000', async (t) => {
  for (const [title, seed] of Object.entries(RARE)) {
    t.same((await campaign(seed, 1)).failedSeeds, [], title)
  }
})
