import { run } from '../../../src/dns/run.js'
import { DEFAULT_TIMING } from '../../../src/dns/settings.js'
import { sync } from '../../../src/dns/sync.js'
import { CLUSTER, labAccount, NAME } from './lab.js'

/** The real controller on the real SDK, managing the record alone. Its waits take no time. */
export async function labController(t, options = {}) {
  const lab = await labAccount(t, options)
  const { route53, balancers, resolver } = lab
  let now = Date.now()
  const sleeps = []
  const clock = {
    now: () => now,
    async sleep(milliseconds) {
      sleeps.push(milliseconds)
      now += milliseconds
    },
  }
  const ports = { route53, balancers, resolver, clock }
  const settings = {
    cluster: CLUSTER,
    names: [NAME],
    waive: (findings) => findings,
    timing: DEFAULT_TIMING,
  }

  return {
    ...lab,
    ports,
    settings,
    sleeps,
    sync: (more = {}) => sync({ ...settings, ...more }, ports),

    /** From now on: each batch that commits, and what the name resolved to right after it. */
    watchCommits() {
      const commits = []
      lab.account.onCommit((zone, changes) => {
        const summary = changes.map(({ Action, ResourceRecordSet: set }) => `${Action} ${set.Type}`)
        commits.push({ zone, changes, summary, answer: lab.account.resolve(NAME) })
      })
      return commits
    },

    /** Runs the sidecar's loop until `afterSync`, which gets the count of syncs, returns true. */
    async runUntil(afterSync, observer = {}) {
      const stop = new AbortController()
      let syncs = 0
      const onReport = (report) => afterSync(++syncs, report) && stop.abort()
      await run(settings, ports, { observer: { ...observer, onReport }, signal: stop.signal })
    },
  }
}

export const rulesIn = ({ findings }) => findings.map(({ rule }) => rule)
