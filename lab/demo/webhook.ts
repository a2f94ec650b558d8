import { readFileSync } from 'node:fs'
import type { IncomingMessage } from 'node:http'
import { request } from 'node:https'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import jsonPatch, { type Operation } from 'fast-json-patch'
import { pino } from 'pino'
import { Registry } from 'prom-client'
import { platforms } from '../../src/catalog.js'
import { NO_POLICY } from '../../src/engine/waivers.js'
import { certificateFolder } from '../../src/webhook/certificates/folder.js'
import { startWebhook } from '../../src/webhook/start.js'
import type { Admit } from '../memory/masters.js'
import { scratchFolder } from '../scratch.js'

/** The real webhook over HTTPS, and a function that calls it as an API server calls the gate. */
export async function startGate(name: string): Promise<{ admit: Admit; stop(): Promise<void> }> {
  const folder = scratchFolder()
  const webhook = await startWebhook({
    host: '127.0.0.1',
    port: 0,
    guard: {
      platforms,
      clusters: new Map(),
      policy: NO_POLICY,
      names: [name],
      mode: 'enforce',
      apiServerPods: 'warn',
    },
    certificates: certificateFolder(folder, []),
    log: pino({ level: 'silent' }),
    registry: new Registry(),
  })
  const ca = readFileSync(join(folder, 'ca.crt'))

  const admit: Admit = async ({ name, annotations }, held) => {
    const namespace = 'kube-system'
    const metadata = { name, namespace, labels: { 'k8s-app': 'kube-apiserver' }, annotations }
    const object = { apiVersion: 'v1', kind: 'Pod', metadata }
    const kind = { group: '', version: 'v1', kind: 'Pod' }
    const review = {
      apiVersion: 'admission.k8s.io/v1',
      kind: 'AdmissionReview',
      request: { uid: name, kind, operation: 'CREATE', namespace, object },
    }
    const options = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      ca,
      agent: false,
    }
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      request(`${webhook.url}/mutate/${held.join('/')}`, options, resolve)
        .on('error', reject)
        .end(JSON.stringify(review))
    })
    const { response } = (await json(answer)) as { response: { allowed: boolean; patch?: string } }
    if (!response.allowed) throw new Error(`The webhook refused ${name}.`)
    const patch = JSON.parse(
      Buffer.from(response.patch ?? '', 'base64').toString() || '[]',
    ) as Operation[]
    return jsonPatch.applyPatch(structuredClone(object), patch).newDocument.metadata.annotations
  }
  return { admit, stop: () => webhook.stop() }
}
