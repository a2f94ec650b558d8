import { isRecord } from '../syntax/object.js'

/**
 * The API server stores objects of up to 3 MiB. An UPDATE holds two, and Go writes `<` as the six
 * bytes `\u003c`, so a real review can be far larger on the wire than it is once decoded.
 */
export const MAX_BODY_MIB = 32
const MAX_DECODED_MIB = 8
export const MIB = 1024 * 1024

/** They have the same fields. An answer must be in the version of its request. */
const VERSIONS = ['admission.k8s.io/v1', 'admission.k8s.io/v1beta1'] as const
const OPERATIONS = ['CREATE', 'UPDATE', 'DELETE', 'CONNECT'] as const

export type KubernetesObject = Record<string, unknown> & { metadata: Record<string, unknown> }

/** The part of an AdmissionReview's request that we use. */
export interface AdmissionRequest {
  apiVersion: (typeof VERSIONS)[number]
  uid: string
  operation: (typeof OPERATIONS)[number]
  subResource?: string
  dryRun: boolean
  user?: string
  /** Absent unless the request creates or updates. */
  object?: KubernetesObject
  /** Absent unless the request updates. */
  oldObject?: KubernetesObject
}

/** The message never quotes the body, so it is safe to log. */
export class BadRequest extends Error {
  constructor(
    message: string,
    readonly statusCode = 400,
  ) {
    super(message)
  }
}

export function readRequest(body: string): AdmissionRequest {
  const review = recordOf(parse(body))
  const apiVersion = VERSIONS.find((known) => known === review.apiVersion)
  if (!apiVersion || review.kind !== 'AdmissionReview') {
    throw new BadRequest(`The body must have apiVersion ${VERSIONS[0]} and kind AdmissionReview.`)
  }
  const { request } = review
  if (!isRecord(request)) throw new BadRequest('The review has no request.')
  const uid = textOf(request.uid)
  if (!uid) throw new BadRequest('The review has no request.uid.')
  const operation = OPERATIONS.find((known) => known === request.operation)
  if (!operation) throw new BadRequest(`request.operation must be one of ${OPERATIONS.join(', ')}.`)

  const writes = operation === 'CREATE' || operation === 'UPDATE'
  return {
    apiVersion,
    uid,
    operation,
    subResource: textOf(request.subResource),
    dryRun: request.dryRun === true,
    user: textOf(recordOf(request.userInfo).username),
    object: writes ? objectIn(request, 'object') : undefined,
    oldObject:
      operation === 'UPDATE' && request.oldObject ? objectIn(request, 'oldObject') : undefined,
  }
}

function parse(body: string): unknown {
  // 32 MiB of brackets would hold up every other request for seconds, and take a gigabyte.
  if (body.length > MAX_DECODED_MIB * MIB && decodedLength(body) > MAX_DECODED_MIB * MIB) {
    throw new BadRequest(`The review holds more than ${MAX_DECODED_MIB} MiB of objects.`, 413)
  }
  try {
    return JSON.parse(body)
  } catch {
    throw new BadRequest('The body is not valid JSON.')
  }
}

function decodedLength(json: string): number {
  let { length } = json
  for (let at = json.indexOf('\\'); at >= 0; at = json.indexOf('\\', at + 2)) {
    length -= json[at + 1] === 'u' ? 5 : 1
  }
  return length
}

/** A review written by hand may give the type and the namespace only beside the object. */
function objectIn(request: Record<string, unknown>, key: string): KubernetesObject {
  const object = request[key]
  if (!isRecord(object)) throw new BadRequest(`request.${key} must be a Kubernetes object.`)
  const beside = recordOf(request.kind)
  const groupVersion = [beside.group, beside.version].filter(textOf).join('/')
  const apiVersion = textOf(object.apiVersion) ?? groupVersion
  const kind = textOf(object.kind) ?? textOf(beside.kind)
  // No rule would know such an object, and admitting it would look like a pass.
  if (!apiVersion || !kind) throw new BadRequest(`request.${key} needs an apiVersion and a kind.`)
  const metadata = recordOf(object.metadata)
  const namespace = textOf(metadata.namespace) ?? textOf(request.namespace)
  return { ...object, apiVersion, kind, metadata: { ...metadata, namespace } }
}

export function recordOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {}
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}
