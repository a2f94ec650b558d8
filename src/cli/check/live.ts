import { platforms } from '../../catalog.js'
import { settingsOf, type Config } from '../../config.js'
import type { Settings } from '../../engine/platform.js'
import { Reading } from '../../engine/reading.js'
import { readLive, type LiveSummary } from '../../input/live.js'
import type { KubeClient } from '../../kube/client.js'
import type { Gathered } from './judge.js'

/** Reads a running cluster, for `check --live` and for the audit alike. */
export async function gatherLive(
  client: KubeClient,
  config: Config,
  given: Partial<Settings>,
): Promise<Gathered & { live: LiveSummary }> {
  const reading = new Reading(platforms)
  const live = await readLive(client, reading)
  const settings = settingsOf(config, { ...given, running: true })
  return { scene: reading.link(settings), origins: [], now: settings.now, live }
}
