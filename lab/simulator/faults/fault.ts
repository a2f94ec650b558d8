import type { Process } from '../process.js'
import type { Random } from '../random.js'
import type { Simulation } from '../simulation.js'

export interface Fault {
  /** How often it is drawn, against the others. */
  weight: number
  /** It is skipped while another fault of this group is under way. */
  group?: string
  /** `caller` is the process that is about to make a call, if one is. Ends when the fault is over. */
  strike(simulation: Simulation, random: Random, caller?: Process): Promise<void> | void
}
