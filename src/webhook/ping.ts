import { PING_LABEL, pingEcho } from '../kube/names.js'
import type { Answer } from './answer.js'
import { recordOf, textOf, type AdmissionRequest } from './request.js'

/** The controller proves that the API server reaches us by a dry run whose nonce we send back. */
export function answerPing({ dryRun, object }: AdmissionRequest): Answer | undefined {
  if (!dryRun || object?.kind !== 'ConfigMap') return undefined
  const nonce = textOf(recordOf(object.metadata.labels)[PING_LABEL])
  return nonce ? { warnings: [pingEcho(nonce)] } : undefined
}
