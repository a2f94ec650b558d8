import type { Place } from '../../engine/types.js'

/** An address at which clients reach a cluster's API. */
export interface Endpoint {
  /** A normalised name or an address, without brackets. */
  host: string
  port: number
  at: Place
}
