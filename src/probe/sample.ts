import { ask, asValue, CallError, Caller, Deadline, type Answer, type Login } from './caller.js'
import { wantsLogin, type Sample } from './endpoint.js'
import { openTls, type Target } from './handshake.js'

export interface SampleOptions {
  ca?: string
  login?: Login
  /** How many connections to open at once. */
  tries: number
  timeoutMs: number
}

export interface Contact {
  target: Target
  sample: Sample
  asksForCertificate: boolean
  /** Set if the address may be given the kubeconfig's credentials. */
  user?: Caller
}

const READYZ = { path: '/readyz' }

/** Tries one address on its own: connect, TLS, certificate, /readyz. */
export async function sampleAddress(target: Target, options: SampleOptions): Promise<Contact> {
  const { ca, tries, timeoutMs } = options
  const deadline = new Deadline(timeoutMs)
  const started = performance.now()
  const elapsed = () => Math.round(performance.now() - started)
  const attempts = Array.from({ length: tries }, () => openTls(target, { ca, timeoutMs }))

  // The first that gets through speaks for the address, while the rest may still be timing out.
  const first = await Promise.any(
    attempts.map(async (attempt) => {
      const result = await attempt
      if (!result.ok) throw new CallError(result.reason)
      return result
    }),
  ).catch(() => undefined)
  // Beside the question and not before it: another connection may meet another target, and hang.
  const loggingIn = first && options.login && Caller.logIn(target, options.login, deadline)
  let answer = first && (await ask(first.socket, target, READYZ, deadline).catch(asValue))
  const sample: Sample = { address: target.address, milliseconds: elapsed() }
  const user = await loggingIn
  if (answer && user && needsLogin(answer)) {
    answer = await user.ask(READYZ, deadline).catch(asValue)
    sample.milliseconds = elapsed()
  }

  const results = await Promise.all(attempts)
  for (const result of results) if (result.ok) result.socket.destroy()
  const failures = results.filter((result) => !result.ok)
  if (first) sample.certificate = first.certificate
  if (answer instanceof CallError) {
    sample.failure = { stage: 'readyz', timedOut: answer.timedOut, reason: answer.message }
  } else if (answer) {
    const failing = [...answer.body.matchAll(/^\[-\]([\w/.-]+)/gm)].map(([, name = '']) => name)
    sample.readyz = { status: answer.status, failing }
  } else if (failures[0]) {
    const { stage, timedOut, reason } = failures[0]
    sample.failure = { stage, timedOut, reason }
  }
  if (tries > 1) {
    // A hairpinned connection never opens. One that hangs later has reached a frozen server.
    const lost = failures.filter(({ stage, timedOut }) => stage === 'connect' && timedOut)
    sample.tries = { made: tries, timedOut: lost.length }
  }
  return { target, sample, asksForCertificate: first?.asksForCertificate ?? false, user }
}

/** A proxy that insists on a client certificate hangs up, or answers 400. */
function needsLogin(answer: Answer | CallError): boolean {
  if (answer instanceof CallError) return !answer.timedOut
  return wantsLogin(answer.status) || answer.status === 400
}
