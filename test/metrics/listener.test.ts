import { Gauge } from 'prom-client'
import t from 'tap'
import { version } from '../../src/engine/installation.js'
import { JobError } from '../../src/engine/job-error.js'
import { serveMetrics } from '../../src/metrics/listener.js'
import { newRegistry } from '../../src/metrics/registry.js'

async function start(t, options = {}) {
  const registry = newRegistry()
  const listener = await serveMetrics({ host: '127.0.0.1', port: 0, registry, ...options })
  t.teardown(() => listener.close())
  return { registry, url: listener.url, get: (path) => fetch(listener.url + path) }
}

t.test('/metrics has the version and the process', async (t) => {
  const { get } = await start(t)
  const response = await get('/metrics?from=prometheus')
  t.match(response.headers.get('content-type'), 'text/plain; version=0.0.4')
  const text = await response.text()
  t.match(text, `fairlead_build_info{version="${version()}"} 1`)
  t.match(text, /^process_resident_memory_bytes \d+/m)
})

t.test('a process that is not ready is still healthy', async (t) => {
  let ready = false
  const { get } = await start(t, { isReady: () => ready })
  t.equal((await get('/healthz')).status, 200)
  t.equal((await get('/readyz')).status, 503)
  ready = true
  t.equal((await get('/readyz')).status, 200)
  t.equal((await get('/')).status, 404)
})

t.test('a metric that cannot be collected fails only the scrape', async (t) => {
  const { get, registry } = await start(t)
  const collect = () => Promise.reject(new Error('no value'))
  new Gauge({ name: 'broken', help: 'Throws.', registers: [registry], collect })
  t.equal((await get('/metrics')).status, 500)
  t.equal((await get('/readyz')).status, 200)
})

t.test('a port that is taken is an error that says so', async (t) => {
  const port = Number(new URL((await start(t)).url).port)
  const error = await start(t, { port }).catch((error) => error)
  t.type(error, JobError)
  t.match(error.message, `port ${port}: another process has that port`)
})
