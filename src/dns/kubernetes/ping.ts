import { randomUUID } from 'node:crypto'
import type { KubeClient } from '../../kube/client.js'
import { isKubeError } from '../../kube/error.js'
import { PING_ENTRY, PING_LABEL, pingEcho } from '../../kube/names.js'
import { statePath } from './paths.js'

/**
 * Has the API server call the webhook, which echoes a nonce as a warning. It proves the address,
 * the certificate and the registration at once, and being a dry run it writes nothing.
 */
export async function pingFailure(
  client: KubeClient,
  namespace: string,
): Promise<string | undefined> {
  const nonce = randomUUID()
  const patch = { metadata: { labels: { [PING_LABEL]: nonce } } }
  try {
    const { warnings } = await client.patch(statePath(namespace), patch, { dryRun: true })
    if (warnings.includes(pingEcho(nonce))) return undefined
    return `the API server did not call the webhook, so the entry ${PING_ENTRY} is not registered`
  } catch (error) {
    if (isKubeError(error, 'refused') || isKubeError(error, 'not-found')) return error.message
    throw error
  }
}
