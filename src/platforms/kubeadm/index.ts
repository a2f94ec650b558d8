import type { Platform, Run } from '../../engine/platform.js'
import type { Subject } from '../../engine/types.js'
import type { Endpoint } from './endpoint.js'

export const kubeadm: Platform<unknown, Subject & { endpoints: Endpoint[] }> = {
  name: 'kubeadm',
  rules: [],
}

/** Every `controlPlaneEndpoint` of the run. */
export function knownEndpoints(run: Run): Endpoint[] {
  return run.subjectsOf(kubeadm).flatMap(({ endpoints }) => endpoints)
}
