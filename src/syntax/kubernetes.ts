import type { Document } from '../engine/platform.js'
import type { Resource } from '../engine/types.js'
import type { Field } from './field.js'
import { isRecord } from './object.js'

export interface ObjectType {
  /** Empty for the core group. */
  group: string
  version: string
  kind: string
}

/** The type of a Kubernetes-style object. Cheap, since every reader asks it of every document. */
export function typeOf({ value }: Pick<Document, 'value'>): ObjectType | undefined {
  if (!isRecord(value)) return undefined
  const { apiVersion, kind } = value
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') return undefined
  const slash = apiVersion.lastIndexOf('/')
  const group = apiVersion.slice(0, Math.max(slash, 0))
  return { group, version: apiVersion.slice(slash + 1), kind }
}

export function resourceOf(root: Field): Resource {
  const metadata = root.get('metadata')
  return {
    apiVersion: root.get('apiVersion').text() ?? '',
    kind: root.get('kind').text() ?? '',
    name: metadata.get('name').text() ?? metadata.get('generateName').text() ?? '',
    namespace: metadata.get('namespace').text(),
  }
}

/** `Kind/name` or `Kind/namespace/name`: a subject's id. */
export function idOf({ kind, namespace, name }: Resource): string {
  return namespace ? `${kind}/${namespace}/${name}` : `${kind}/${name}`
}
