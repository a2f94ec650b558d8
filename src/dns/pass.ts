// The loop of observe, decide and act, until there is nothing to do but wait.
import { act, rehearse } from './act.js'
import type { Announcer } from './announcer.js'
import { assess, reportOf, type Assessment } from './assess.js'
import { decide, goalOf } from './decide.js'
import { isAws, type Source } from './failures.js'
import { isOverdue, type Observed } from './observed.js'
import type { Direction } from './pause.js'
import { Conflict } from './ports.js'
import type { Report } from './report.js'
import type { Session } from './session.js'
import { objectOf, type Step, type Write } from './steps.js'

export interface Driver {
  session: Session
  announcer: Announcer
  /** May end early, when there is news. */
  nap(milliseconds: number): Promise<void>
  sleep(milliseconds: number): Promise<void>
  /** Throws once this process must stop writing. */
  checkLeading(): void
}

/** More than this in one pass means a rival that writes as fast as we do. */
const MOST_CONFLICTS = 20
const MOST_REPEATS = 3

/** In polls: how far apart the looks of a long wait or of a failing call may get. */
const LONGEST_NAP = 16

/** In intervals: the rest after a take-over that had to be abandoned. */
const REST = 10

export class Pass {
  readonly #repeats = new Map<string, number>()
  #conflicts = 0
  #waits = 0
  #beganTaking = false

  constructor(readonly driver: Driver) {}

  /** Before it throws a lasting failure, it does what it can to get dns-controller running again. */
  async run(): Promise<Report> {
    const { session, announcer } = this.driver
    session.failures.clear()
    session.survey?.refresh()
    for (;;) {
      const assessment = await this.#look()
      this.driver.checkLeading()
      if (!assessment) continue
      const [step] = assessment.steps
      if (step && step.do !== 'wait') {
        await this.#write(step, assessment)
        continue
      }
      if (step) announcer.step(step)
      const { seen } = assessment
      const waitsInCycle = step !== undefined && seen.cluster?.pause !== undefined
      if (!waitsInCycle) session.failures.throwIfLasting(...session.failures.lasting())
      if (!waitsInCycle || isOverdue(seen)) return reportOf(assessment, session)
      await this.driver.nap(this.#delay(this.#waits++ / 4))
    }
  }

  /** Returns nothing after a failure that is worth another try. */
  async #look(): Promise<Assessment | undefined> {
    const { session, announcer } = this.driver
    const { failures, survey } = session
    const seen = await this.#attempt('cluster', () => session.observe())
    failures.throwIfLasting('cluster')
    if (!seen) return undefined
    announcer.observer.onPaused?.(seen.cluster?.pause !== undefined)

    const goal = goalOf(seen)
    // Giving back does not wait for AWS, which may be the very thing that hangs.
    if (goal === 'release' || seen.cluster?.pause?.direction === 'return') {
      const steps = decide(goal, seen, [])
      if (steps[0] && !mayTakeLong(steps[0])) return { goal, seen, steps, findings: [] }
    }
    if (!survey || failures.isLasting('survey')) return this.#withoutAws(seen)

    const assessment = await this.#attempt('survey', async () => {
      const aws = await survey.look(seen, goal === 'hold' ? 'urgent' : 'records')
      return assess(goal, { ...seen, aws })
    })
    if (assessment) announcer.report(reportOf(assessment, session))
    return assessment
  }

  #withoutAws(seen: Observed): Assessment {
    const assessment = assess(goalOf(seen), seen)
    // That dns-controller is still paused must be told, whatever else cannot be.
    if (seen.cluster?.pause) this.driver.announcer.report(reportOf(assessment, this.driver.session))
    return assessment
  }

  async #write(step: Write, assessment: Assessment): Promise<void> {
    const { session, announcer } = this.driver
    const { seen, steps } = assessment
    const { cluster } = session.ports
    const paused = seen.cluster?.pause !== undefined
    const object = objectOf(step)
    if (!paused || object === 'dns-controller') session.failures.throwIfLasting(object)
    if (!paused) this.#checkRepeats(step)

    const done = await this.#attempt(object, async () => {
      if (cluster && !paused && leadsToPause(steps)) await rehearse(steps, seen, cluster)
      if (step.do === 'pause') announcer.observer.onPaused?.(true)
      await act(step, seen, session)
      return true
    })
    if (!done) return
    this.#waits = 0
    announcer.step(step)
    if (!paused) this.#repeats.set(keyOf(step), (this.#repeats.get(keyOf(step)) ?? 0) + 1)
    if (step.do === 'pause') this.#notePause(step.direction, assessment)
    if (step.do === 'resume' && session.failures.lasting().some(isAws)) this.#rest(seen)
  }

  #checkRepeats(step: Write): void {
    if (step.do === 'save-state' || (this.#repeats.get(keyOf(step)) ?? 0) < MOST_REPEATS) return
    throw new Conflict(
      `Something keeps undoing this step: ${keyOf(step)}. Look for another writer of the record, ` +
        'or for whatever puts the claim back on the API-server pods.',
    )
  }

  #notePause(direction: Direction, { goal, seen }: Assessment): void {
    if (direction === 'take') this.#beganTaking = true
    const abandons = direction === 'return' && seen.cluster?.pause?.direction !== 'return'
    if (!abandons || goal === 'release') return
    this.#rest(seen)
    const why = isOverdue(seen) ? 'The pause has passed its deadline' : 'The alias cannot be kept'
    const message = `${why}, so the names go back to dns-controller.`
    this.driver.announcer.event({ type: 'Warning', reason: 'GivingBack', message })
  }

  /** What failed for this process would fail again, and keep dns-controller stopped for good. */
  #rest({ now, settings }: Observed): void {
    if (this.#beganTaking) this.driver.session.restUntil = now + REST * settings.timing.interval
  }

  async #attempt<T>(source: Source, call: () => Promise<T>): Promise<T | undefined> {
    const { session, announcer } = this.driver
    try {
      const result = await call()
      session.failures.forgive(source)
      return result
    } catch (error) {
      if (error instanceof Conflict && ++this.#conflicts <= MOST_CONFLICTS) {
        if (this.#conflicts > MOST_REPEATS) await this.driver.sleep(this.#delay(0))
        return undefined
      }
      const wasLasting = session.failures.isLasting(source)
      const count = session.failures.note(source, error)
      if (wasLasting || !session.failures.isLasting(source)) {
        announcer.observer.onError?.(error)
        await this.driver.sleep(this.#delay(count - 1))
      }
      return undefined
    }
  }

  #delay(doublings: number): number {
    const { poll } = this.driver.session.settings.timing
    return poll * Math.min(2 ** Math.floor(doublings), LONGEST_NAP)
  }
}

function mayTakeLong(step: Step): boolean {
  return step.do === 'wait' && step.for === 'live-claim'
}

/** Nothing but a note comes between now and a pause. */
function leadsToPause(steps: readonly Step[]): boolean {
  return steps.find((step) => step.do !== 'save-state')?.do === 'pause'
}

function keyOf(step: Write): string {
  return `${step.do} ${objectOf(step)}`
}
