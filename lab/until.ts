import { setTimeout as sleep } from 'node:timers/promises'

type Falsy = false | null | undefined | 0 | ''

/**
 * Polls until `look` gives something truthy, and returns it. A throw counts as "not yet".
 * `what` completes the sentence "Gave up waiting for …".
 */
export async function until<T>(
  what: string,
  look: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs = 60_000 } = {},
): Promise<T> {
  const deadline = performance.now() + timeoutMs
  for (let pause = 5; ; pause = Math.min(pause * 2, 200)) {
    let lastError = ''
    try {
      const value = await look()
      if (value) return value
    } catch (error) {
      lastError = `: ${String(error)}`
    }
    if (performance.now() > deadline) {
      throw new Error(`Gave up waiting for ${what} after ${timeoutMs / 1000} s${lastError}`)
    }
    await sleep(pause)
  }
}
