import type { Node } from '../../src/dns/ports.js'
import type { Step } from '../../src/dns/steps.js'
import { Stage } from './stage.js'

/** In seconds. The Node of a dead master lingers, and its replacement boots later still. */
const SCRIPT = { firstDeath: 60, nodeRemoved: 120, replaced: 180, nextDeath: 240 }

const FAIRLEAD_DOES: Partial<Record<Step['do'], string>> = {
  pause: 'fairlead pauses dns-controller',
  'point-alias': 'fairlead writes the alias',
  'strip-claims': "fairlead removes the masters' claims",
  resume: 'fairlead resumes dns-controller',
}

/** What the name points at. */
export type Answer = 'alias' | { address: string; dead: boolean }[]

export interface Moment {
  second: number
  event: string
  record: Answer
}

export interface Playback {
  moments: Moment[]
  /** One a second. `dead` if the address that it took is a dead master's, or it got none. */
  lookups: ('good' | 'dead')[]
}

/** Three masters die and are replaced, one after another, while a node looks the name up. */
export async function play(withFairlead: boolean): Promise<Playback> {
  const stage = await Stage.create()
  const { masters } = stage
  const playback: Playback = { moments: [], lookups: [] }
  const dead = new Set<string>()
  let second = 0

  const record = (): Answer =>
    stage.isAlias
      ? 'alias'
      : stage.lookUp().map((address) => ({ address, dead: dead.has(address) }))
  const tell = (event: string | undefined): void => {
    if (event && event !== playback.moments.at(-1)?.event) {
      playback.moments.push({ second, event, record: record() })
    }
  }

  async function wait(until: number): Promise<void> {
    for (; second < until; second += 1) {
      const answer = stage.lookUp()
      const taken = answer[second % answer.length]
      playback.lookups.push(taken === undefined || dead.has(taken) ? 'dead' : 'good')
      await stage.passSecond()
      // dns-controller's write is shown on the line of the event that caused it.
      const last = playback.moments.at(-1)
      if (last) last.record = record()
    }
  }

  try {
    const first: Node[] = [await masters.add(), await masters.add(), await masters.add()]
    while (stage.lookUp().length < first.length) await stage.passSecond()
    tell('three masters run')
    if (withFairlead) await stage.install((step) => tell(FAIRLEAD_DOES[step.do]))

    for (const [index, master] of first.entries()) {
      const death = SCRIPT.firstDeath + index * SCRIPT.nextDeath
      await wait(death)
      masters.kill(master)
      for (const address of master.internalAddresses) dead.add(address)
      tell(`${master.name} dies`)
      await wait(death + SCRIPT.nodeRemoved)
      masters.remove(master)
      tell('its Node is removed')
      await wait(death + SCRIPT.replaced)
      const successor = masters.launch()
      const admitted = await masters.createMirrorPod(successor)
      tell(`${successor.name} ${admitted ? 'joins' : 'is refused'}`)
    }
    await wait(SCRIPT.firstDeath + first.length * SCRIPT.nextDeath)
  } finally {
    await stage.close()
  }
  return playback
}
