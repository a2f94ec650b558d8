import { JobError } from '../engine/job-error.js'

export type Reason =
  | 'not-found'
  /** The object has changed since it was read, or exists already. */
  | 'conflict'
  /** RBAC grants no such right. */
  | 'denied'
  | 'unauthenticated'
  /** Validation or admission said no, so nothing was written. */
  | 'refused'
  /** The resourceVersion or the next page of a list is too old. */
  | 'expired'
  /** No usable answer. A write may still have landed. */
  | 'unreachable'

export class KubeError extends JobError {
  constructor(
    readonly reason: Reason,
    message: string,
  ) {
    super(message)
  }
}

export function isKubeError(error: unknown, reason?: Reason): error is KubeError {
  return error instanceof KubeError && (reason === undefined || error.reason === reason)
}

/** The body of the API server's errors. */
export interface Status {
  code: number
  message: string
}

const REASONS: Partial<Record<number, Reason>> = {
  404: 'not-found',
  409: 'conflict',
  410: 'expired',
  429: 'unreachable',
}

const NO_RIGHT =
  /User "(.*?)" cannot (\S+) resource "(.*?)" in API group "(.*?)"(?: in the namespace "(.*?)")?/

/** Admission answers with any code that a webhook chooses, and with 500 if it cannot call one. */
const FROM_ADMISSION = /admission webhook ".*" denied|failed calling webhook|AdmissionPolicy '/

/** `call` is the method and the path. */
export function errorOf(call: string, { code, message }: Status): KubeError {
  const [denial, user, verb, resource, group, namespace] = NO_RIGHT.exec(message) ?? []
  if (code === 403 && denial) {
    const right = `${verb ?? ''} ${[resource, group].filter(Boolean).join('.')}`
    const scope = namespace ? `in the namespace ${namespace}` : 'cluster-wide'
    const text = `Kubernetes denied ${call}: grant ${user ?? ''} the right to ${right} ${scope}.`
    return new KubeError('denied', text)
  }
  if (code === 401) {
    const text = `Kubernetes does not accept the credentials (${call}). They may have expired: log in again, or export a new kubeconfig.`
    return new KubeError('unauthenticated', text)
  }
  const reason = FROM_ADMISSION.test(message)
    ? 'refused'
    : (REASONS[code] ?? (code >= 400 && code < 500 ? 'refused' : 'unreachable'))
  return new KubeError(reason, `Kubernetes answered ${code} to ${call}: ${message}`)
}
