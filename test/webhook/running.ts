import { once } from 'node:events'
import { request, type RequestOptions } from 'node:https'
import { text } from 'node:stream/consumers'
import { pino } from 'pino'
import { Registry } from 'prom-client'
import { createAuthority } from '../../lab/control-plane/authority.js'
import { startWebhook, type WebhookOptions } from '../../src/webhook/start.js'
import { guardWith } from './reviews.js'

export const authority = await createAuthority('webhook-tests')
export const newLeaf = () => authority.issue({ commonName: 'webhook', names: ['127.0.0.1'] })

/** A GET, or a POST if there is a body. */
export async function call(url: string, body?: unknown, options: RequestOptions = {}) {
  const outgoing = request(url, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { 'content-type': 'application/json' },
    ca: authority.cert,
    agent: false,
    ...options,
  })
  outgoing.end(typeof body === 'object' ? JSON.stringify(body) : body)
  const [incoming] = await once(outgoing, 'response')
  const certificate = incoming.socket.getPeerX509Certificate()
  const answer = await text(incoming)
  const isJson = incoming.headers['content-type']?.includes('json')
  const { statusCode: status, headers } = incoming
  return { status, headers, certificate, body: isJson ? JSON.parse(answer) : answer }
}

/** A webhook in this process, on a free port, with its log and its metrics in reach. */
export async function runningWebhook(t, options: Partial<WebhookOptions> = {}) {
  const logs: string[] = []
  const registry = new Registry()
  const leaf = await newLeaf()
  const webhook = await startWebhook({
    host: '127.0.0.1',
    port: 0,
    guard: guardWith(),
    certificates: { intervalMs: 60_000, current: async () => leaf },
    log: pino({ level: 'debug' }, { write: (line) => logs.push(line) }),
    registry,
    ...options,
  })
  t.teardown(() => webhook.stop())
  return {
    ...webhook,
    logs,
    metrics: () => registry.metrics(),
    call: (path: string, body?: unknown, options?: RequestOptions) =>
      call(webhook.url + path, body, options),
  }
}
