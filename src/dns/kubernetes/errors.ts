import { isKubeError, type Reason } from '../../kube/error.js'
import { Conflict, Denied, Refused, Unreachable, type PortError } from '../ports.js'

const PORT_ERRORS: Record<Reason, typeof PortError> = {
  // Reads allow for a missing object, so this is a write to one that has gone since.
  'not-found': Conflict,
  conflict: Conflict,
  expired: Conflict,
  denied: Denied,
  unauthenticated: Denied,
  refused: Refused,
  unreachable: Unreachable,
}

/** For `catch`: turns the client's errors into those that the controller knows. */
export function rethrow(error: unknown): never {
  throw isKubeError(error) ? new PORT_ERRORS[error.reason](error.message) : error
}
