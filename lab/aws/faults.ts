import type { AwsError } from './error.js'

export type Fault =
  | 'throttle'
  | 'prior-request'
  | 'unavailable'
  | 'deny'
  | AwsError
  /** No reply comes, and nothing is done. */
  | 'hang'
  /** The request is carried out, and the connection is cut before the reply. */
  | 'lose-reply'
  /** Runs just before the request does: a rival's write between a read and a write. */
  | (() => void)

/** What goes wrong with the next requests. */
export class Faults {
  #planned: { action: string; fault: Fault; times: number }[] = []

  /**
   * `action` is an IAM action or its beginning, such as `route53:` or the empty string for all.
   * The SDK tries three times, and each try counts.
   */
  inject(action: string, fault: Fault, times = Infinity): void {
    this.#planned.push({ action, fault, times })
  }

  clear(): void {
    this.#planned = []
  }

  take(action: string): Fault | undefined {
    const planned = this.#planned.find((plan) => plan.times > 0 && action.startsWith(plan.action))
    if (planned) planned.times -= 1
    return planned?.fault
  }
}
