import { writeFileSync } from 'node:fs'
import { request } from 'node:https'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import t from 'tap'
import { startControlPlane } from '../../lab/control-plane/index.js'
import { CONTROL_PLANE, needs } from '../../lab/programs.js'
import { startHaproxy, startNginx } from '../../lab/proxies.js'
import { findingsOf } from '../platforms/test-rule.js'
import { haproxy, HAPROXY, nginx, NGINX } from './proxies/configurations.js'

/** What each error predicts for a client with a certificate. */
const PREDICTIONS = {
  'lb/tls-terminated': 'lost identity',
  'lb/protocol-mismatch': 'failed handshake',
  'lb/proxy-protocol': 'failed handshake',
  'lb/check-broken': 'all backends down',
  'lb/idle-fatal': 'cut watch',
}

const watchFor = (seconds) =>
  `/api/v1/namespaces/default/secrets?watch=1&resourceVersion=0&timeoutSeconds=${seconds}`

t.test('the rules against real proxies', needs(...CONTROL_PLANE, 'haproxy', 'nginx'), async (t) => {
  const plane = await startControlPlane()
  t.teardown(() => plane.stop())
  const client = await plane.authority.issue({ commonName: 'alice', groups: ['system:masters'] })
  const serving = await plane.authority.issue({ commonName: 'proxy', names: ['127.0.0.1'] })
  const pem = join(plane.folder, 'proxy.pem')
  writeFileSync(pem, `${serving.cert}\n${serving.key}\n`)

  /** The lab's API server has a free port, where a real one has 6443. */
  async function predicted(configure) {
    const findings = await findingsOf({ files: configure({ port: 8443, api: 6443, pem }) })
    const errors = findings.filter(({ severity }) => severity === 'error')
    return [...new Set(errors.map(({ rule }) => PREDICTIONS[rule]))].join(' and ') || 'works'
  }

  async function behind(launch, configure, look) {
    const proxy = await launch((port) => configure({ port, api: plane.port, pem }))
    try {
      return await look(proxy)
    } finally {
      await proxy.stop()
    }
  }

  function call(port, path, body) {
    const headers = { 'content-type': 'application/json' }
    const options = { ...client, ca: plane.authority.cert, host: '127.0.0.1', agent: false }
    return new Promise((resolve, reject) => {
      request({ ...options, port, path, headers, method: body ? 'POST' : 'GET' })
        .on('response', (response) => resolve(text(response)))
        .on('error', reject)
        .end(body && JSON.stringify(body))
    })
  }

  async function observed({ port, process }, isChecked) {
    if (isChecked) {
      const [, result] = await process.waitFor(/Health check for server \S+ (succeeded|failed)/)
      if (result === 'failed') {
        await process.waitFor(/has no server available/)
        return call(port, '/version').then(
          (answer) => answer,
          () => 'all backends down',
        )
      }
    }
    const reviews = '/apis/authentication.k8s.io/v1/selfsubjectreviews'
    const review = await call(port, reviews, {}).catch(() => undefined)
    if (review === undefined) return 'failed handshake'
    if (review.includes('system:anonymous')) return 'lost identity'
    if (!review.includes('"alice"')) return review
    // A proxy that closes only the client's half makes the watch end early, and cleanly.
    const started = performance.now()
    const outlasted = () => performance.now() - started > 7900
    return call(port, watchFor(8))
      .then(outlasted, () => false)
      .then((ok) => (ok ? 'works' : 'cut watch'))
  }

  // kubectl pings after 30 quiet seconds, so these take a while, and run beside the table.
  const pingCases = [
    [startHaproxy, haproxy({ defaults: 'timeout client 25s\ntimeout server 25s' }), 'cut watch'],
    [startHaproxy, haproxy({ defaults: 'timeout client 40s\ntimeout server 40s' }), 'works'],
    [startNginx, nginx({ server: 'proxy_timeout 25s;' }), 'cut watch'],
    [startNginx, nginx({ server: 'proxy_timeout 40s;' }), 'works'],
  ].map(async ([launch, configure, expected]) => {
    const { status } = await behind(launch, configure, ({ port }) => {
      const kubeconfig = plane.kubeconfigFor(client, { server: `https://127.0.0.1:${port}` })
      return plane.tryKubectl(['get', '--raw', watchFor(50)], { kubeconfig })
    })
    return { expected, predicted: await predicted(configure), seen: status ? 'cut watch' : 'works' }
  })

  t.jobs = 12
  for (const [name, launch, table] of [
    ['haproxy', startHaproxy, HAPROXY],
    ['nginx', startNginx, NGINX],
  ]) {
    for (const [expected, rows] of Object.entries(table)) {
      for (const [title, configure] of Object.entries(rows)) {
        t.test(`${name}, ${title}: ${expected}`, async (t) => {
          const isChecked = / check(\s|$)/.test(configure({}))
          const seen = await behind(launch, configure, (proxy) => observed(proxy, isChecked))
          t.equal(seen, expected, 'what the client sees')
          t.equal(await predicted(configure), expected, 'what the rules say')
        })
      }
    }
  }

  t.test("kubectl's pings keep a watch open only if the timeout is over 30 s", async (t) => {
    for (const { expected, predicted, seen } of await Promise.all(pingCases)) {
      t.same({ predicted, seen }, { predicted: expected, seen: expected })
    }
  })
})
