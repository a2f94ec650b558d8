// node scripts/run.js lab/simulator/main.ts [--count N] [--first SEED] | --explain SEED
import { InvalidArgumentError, program } from 'commander'
import { campaign, explain } from './campaign.js'

function whole(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number.')
  return Number(text)
}

const options = program
  .name('simulator')
  .option('--count <n>', 'how many schedules to play', whole, 2000)
  .option('--first <seed>', 'the seed of the first', whole, 1)
  .option('--explain <seed>', 'print the trace of one schedule, shrunk if it fails', whole)
  .parse()
  .opts<{ count: number; first: number; explain?: number }>()

if (options.explain === undefined) {
  const { schedules, faults, calls, knownGap, leakedClaim, failedSeeds } = await campaign(
    options.first,
    options.count,
  )
  console.log('| schedules | faults | calls | failed | known gap | lost to a leaked claim |')
  console.log('| --: | --: | --: | --: | --: | --: |')
  console.log(
    `| ${[schedules, faults, calls, failedSeeds.length, knownGap, leakedClaim].join(' | ')} |`,
  )
  const [seed] = failedSeeds
  if (seed !== undefined) {
    console.log(`\nFailed seeds: ${failedSeeds.slice(0, 50).join(' ')}\n\n${await explain(seed)}`)
    process.exitCode = 1
  }
} else {
  console.log(await explain(options.explain))
}
