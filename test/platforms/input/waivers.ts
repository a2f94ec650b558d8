import { findingsOf, judgeGathered } from '../../../src/cli/check/judge.js'
import { parseConfig } from '../../../src/config.js'
import { sceneOf } from '../test-rule.js'

/** What a run over `files` says, as `status rule`, under one waiver. */
export async function underWaiver(
  waiver,
  files,
  { today = '2026-06-01T12:00Z', withBase = false } = {},
) {
  const text = JSON.stringify({ waivers: [{ reason: 'accepted', ...waiver }] })
  const config = await parseConfig('fairlead.yaml', text)
  const scene = await sceneOf(files)
  const base = withBase ? await sceneOf(files) : undefined
  const gathered = { scene, base, origins: Object.keys(files), now: Date.parse(today) }
  const findings = findingsOf(judgeGathered(gathered), gathered, config).filter(
    ({ severity }) => severity !== 'note',
  )
  return { findings, said: findings.map(({ status, rule }) => `${status} ${rule}`) }
}
