import { createHash } from 'node:crypto'
import type { Finding } from '../engine/types.js'

/**
 * Pairs each finding with a hash of its identity, which survives edits, moves and rewording.
 * Twins, such as one cluster kept in two folders, are numbered in order.
 */
export function withFingerprints(findings: readonly Finding[]): [Finding, string][] {
  const seen = new Map<string, number>()
  return findings.map((finding) => {
    const identity = JSON.stringify([finding.rule, finding.subject, finding.key ?? ''])
    const twins = seen.get(identity) ?? 0
    seen.set(identity, twins + 1)
    return [finding, createHash('sha256').update(`${identity}${twins}`).digest('hex').slice(0, 32)]
  })
}
