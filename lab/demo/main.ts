// `npm start`: plays the outage without fairlead, and then with it.
import { terminal } from '../../src/cli/terminal.js'
import { NAME } from '../memory/world.js'
import { play, type Answer, type Playback } from './play.js'

const { bold, dim, green, red } = terminal().colors

/** Each character of the bar stands for this many lookups. */
const STEP = 15

function describe(record: Answer): string {
  if (record === 'alias') return green('the load balancer')
  const addresses = record.map(({ address, dead }) => (dead ? red(`${address} (dead)`) : address))
  return addresses.join('  ') || red('nothing')
}

function timeline(title: string, { moments }: Playback): string {
  const rows = moments.map(({ second, event, record }) => {
    const time = `${Math.floor(second / 60)}:${String(second % 60).padStart(2, '0')}`
    return `  ${dim(time.padStart(5))}  ${event.padEnd(37)} ${describe(record)}`
  })
  return `${bold(title.padEnd(46))} ${dim('the name points at')}\n${rows.join('\n')}\n`
}

function score(title: string, { lookups }: Playback): string {
  let bar = ''
  for (let at = 0; at < lookups.length; at += STEP) {
    bar += lookups.slice(at, at + STEP).includes('dead') ? red('x') : green('.')
  }
  const dead = lookups.filter((lookup) => lookup === 'dead').length
  const count = `${String(dead).padStart(3)} of ${lookups.length}`
  return `  ${title.padEnd(8)} ${bold(dead > 0 ? red(count) : green(count))}  ${bar}`
}

console.log(`Every node reaches the Kubernetes API through ${bold(NAME)}.
Three masters die and are replaced, while a node looks that name up each second.
`)
const without = await play(false)
console.log(timeline('Without fairlead', without))
const guarded = await play(true)
console.log(timeline('With fairlead', guarded))
console.log(`${bold('Lookups that reached a dead master')}
${score('without', without)}
${score('with', guarded)}
`)
console.log(
  dim(`Real: fairlead's controller, its webhook over HTTPS, and the AWS SDK.
Simulated: the cluster, kOps's dns-controller, time, and Route 53 and ELB (a
local server). Not counted: DNS caches, which prolong the outage, and the 20 s
that the balancer's health check takes to drop a dead master.`),
)
