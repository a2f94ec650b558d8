import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { Gauge, type Registry } from 'prom-client'
import type { Finding } from '../engine/types.js'
import type { KubeClient } from '../kube/client.js'
import type { Lease } from '../kube/lease.js'
import { publish, type Published } from './publish.js'

/** How often a follower looks at the Lease. */
const POLL_MS = 5000
const RETRY_MS = 30_000
const RESIGN_MS = 3000

export interface AuditOptions {
  client: KubeClient
  lease: Pick<Lease, 'acquire' | 'resign'>
  /** What `fairlead check --live` would report now. */
  check: () => Promise<readonly Finding[]>
  intervalMs: number
  registry: Registry
  log: Logger
  signal: AbortSignal
}

/** Audits the cluster while this replica leads, until the signal. No failure ends it. */
export async function runAudit(options: AuditOptions): Promise<void> {
  const { client, lease, check, intervalMs, registry, log, signal } = options
  const counts = new Gauge({
    name: 'fairlead_audit_findings',
    help: 'Findings of the last audit that are not waived. Only the leader reports them.',
    labelNames: ['rule', 'severity'],
    registers: [registry],
  })
  const lastSuccess = new Gauge({
    name: 'fairlead_audit_last_success_timestamp_seconds',
    help: 'When this replica last finished an audit, or 0.',
    registers: [registry],
  })
  let last: Published | undefined

  async function announce(findings: readonly Finding[]): Promise<void> {
    const open = findings.filter(({ status }) => status !== 'waived')
    // The alerts come first: they must not depend on the right to write a report.
    counts.reset()
    for (const { rule, severity } of open) counts.inc({ rule, severity })
    const report = await publish(client, findings)
    lastSuccess.setToCurrentTime()
    const level = report === 'written' || report !== last ? 'info' : 'debug'
    log[level]({ findings: open.length, report }, 'audited the cluster')
    last = report
  }

  let due = 0
  async function turn(): Promise<void> {
    if (!(await lease.acquire())) {
      counts.reset()
      due = 0
    } else if (performance.now() >= due) {
      due = performance.now() + Math.min(intervalMs, RETRY_MS)
      const findings = await check()
      // A report that cannot be written is no reason to read a large cluster more often.
      due = performance.now() + intervalMs
      await announce(findings)
    }
  }

  async function takeTurns(): Promise<void> {
    do {
      await turn().catch((error: unknown) => {
        if (signal.aborted) return
        log.warn({ cause: String(error) }, 'the audit failed, and will be tried again')
      })
    } while (await sleep(Math.min(intervalMs, POLL_MS), true, { signal }).catch(() => false))
  }

  // Reading a large cluster may take longer than a pod has to stop, so that is not waited for.
  if (!signal.aborted) await Promise.race([takeTurns(), once(signal, 'abort')])
  // If this fails or hangs, the Lease runs out by itself.
  const resigned = lease.resign().catch(() => undefined)
  await Promise.race([resigned, sleep(RESIGN_MS, undefined, { ref: false })])
}
