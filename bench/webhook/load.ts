import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:https'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { outputOf, run } from '../../lab/process.js'
import { scratchFolder } from '../../lab/scratch.js'
import { mirrorPodReview } from './reviews.js'

export const BODY = mirrorPodReview()

const SCRIPT = join(scratchFolder(), 'post.lua')
writeFileSync(
  SCRIPT,
  `wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = [==[${BODY}]==]
function done(summary, latency)
  local e = summary.errors
  print(string.format('{"reviews":%d,"seconds":%f,"p99":%f,"errors":%d}',
    summary.requests, summary.duration / 1e6, latency:percentile(99) / 1e3,
    e.connect + e.read + e.write + e.status + e.timeout))
end`,
)

/** One answer, to see that a server does its job. Like wrk, this checks no certificate. */
export async function answerOf(url: string) {
  const headers = { 'content-type': 'application/json' }
  const outgoing = request(url, {
    method: 'POST',
    headers,
    rejectUnauthorized: false,
    agent: false,
  })
  const [incoming] = await once(outgoing.end(BODY), 'response')
  return (await json(incoming)).response
}

/** Runs wrk against one job of a server. `p99` is in ms, and `cpu` in µs a review. */
export async function load(server, job: string, connections: number, seconds: number) {
  const before = cpuSeconds(server)
  const flags = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout=10s', '-s', SCRIPT]
  const output = outputOf(await run('wrk', [...flags, server.urlFor(job)]))
  const result = JSON.parse(output.trim().split('\n').at(-1))
  if (result.errors > 0) throw new Error(`${server.name} failed ${result.errors} requests.`)
  const { reviews, p99 } = result
  const cpu = ((cpuSeconds(server) - before) * 1e6) / reviews
  return { reviews, p99, cpu, rate: reviews / result.seconds }
}

function cpuSeconds({ process }): number {
  const fields = readFileSync(`/proc/${process.pid}/stat`, 'utf8').split(') ')[1].split(' ')
  const [user, system] = fields.slice(11, 13).map(Number)
  return (user + system) / 100
}
