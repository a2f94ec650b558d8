import type { Input } from './input.js'

/** The earlier version of a run's inputs. Each has the origin of its counterpart today. */
export interface Base {
  inputs: readonly Input[]
  /** The base's own version of the configuration file, if it has one. */
  config?: Input
  /** What the user should know about the comparison. */
  caveats?: readonly string[]
}
