import type { Document } from '../../engine/platform.js'
import { Field } from '../../syntax/field.js'
import { typeOf } from '../../syntax/kubernetes.js'

/** The `spec` of a KubeadmControlPlane, or the one that its template stamps out. */
export function controlPlaneSpec(document: Document): Field | undefined {
  const type = typeOf(document)
  if (type?.group !== 'controlplane.cluster.x-k8s.io') return undefined
  const spec = Field.root(document).get('spec')
  if (type.kind === 'KubeadmControlPlane') return spec
  return type.kind === 'KubeadmControlPlaneTemplate' ? spec.get('template', 'spec') : undefined
}
