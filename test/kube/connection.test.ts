import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect as dial } from 'node:net'
import { delimiter, join } from 'node:path'
import { pipeline } from 'node:stream'
import t from 'tap'
import { CONTROL_PLANE, needs } from '../../lab/programs.js'
import { scratchFolder } from '../../lab/scratch.js'
import { JobError } from '../../src/engine/job-error.js'
import { connect } from '../../src/kube/connect.js'
import { sharedPlane } from './plane.js'

function fileOf(text: string) {
  const file = join(scratchFolder(), 'config')
  writeFileSync(file, text)
  return file
}

const kubeconfigOf = (name: string, user = {}) =>
  fileOf(`
    current-context: ${name}
    clusters: [{ name: ${name}, cluster: { server: "https://${name}.invalid" } }]
    contexts: [{ name: ${name}, context: { cluster: ${name}, user: me } }]
    users: [{ name: me, user: ${JSON.stringify(user)} }]`)

const plugin = (script: string) => ({ exec: { command: process.execPath, args: ['-e', script] } })

/** Sets the variables as a pod has them, until the test ends. */
function actAsPod(t, port: number) {
  const before = { ...process.env }
  t.teardown(() => (process.env = before))
  const service = { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(port) }
  const podRoot = scratchFolder()
  Object.assign(process.env, service, { KUBECONFIG: '', HOME: podRoot })
  const account = join(podRoot, 'var/run/secrets/kubernetes.io/serviceaccount')
  mkdirSync(account, { recursive: true })
  return {
    podRoot,
    mount: (name: string, text: string) => writeFileSync(join(account, name), text),
  }
}

t.test('of several files the first wins, as in kubectl', async (t) => {
  const files = ['/nonexistent', kubeconfigOf('prod', { token: 'a' }), kubeconfigOf('test')]
  const kubeconfig = files.join(delimiter)
  const { connection } = connect({ kubeconfig })
  t.equal(connection.server.host, 'prod.invalid')
  t.same((await connection.credentials()).headers, { Authorization: 'Bearer a' })
  t.equal(connect({ kubeconfig, context: 'test' }).connection.server.host, 'test.invalid')
})

t.test('a wrong set-up names the cause and the next step', async (t) => {
  t.type(
    t.throws(() => connect({ kubeconfig: '/nonexistent' })),
    JobError,
  )
  t.throws(() => connect({ kubeconfig: '/nonexistent' }), /no kubeconfig at \/nonexistent. Set/)
  t.throws(
    () => connect({ kubeconfig: kubeconfigOf('prod'), context: 'prd' }),
    /no context named prd. Choose with --context; it has: prod/,
  )
  t.throws(() => connect({ kubeconfig: fileOf('users: []') }), /no current context/)
  t.throws(() => connect({ kubeconfig: fileOf('') }), /no current context/)
  const dangling = fileOf('{current-context: a, contexts: [{name: a, context: {cluster: gone}}]}')
  t.throws(() => connect({ kubeconfig: dangling }), /context a has no cluster/)
})

t.test('a broken kubeconfig is not quoted', async (t) => {
  const kubeconfig = fileOf('users:\n- user:\n    token: hunter2\n  : [\n')
  const error = t.throws(() => connect({ kubeconfig }), /Cannot read the kubeconfig/)
  t.notMatch(error.message, /hunter2/)
})

t.test('a credential plugin is run, and its failure is passed on', async (t) => {
  const good = plugin('console.log(JSON.stringify({ status: { token: "fresh" } }))')
  const { connection } = connect({ kubeconfig: kubeconfigOf('a', good) })
  t.same((await connection.credentials()).headers, { Authorization: 'Bearer fresh' })
  const bad = plugin('console.error("the session has ended"); process.exit(1)')
  await t.rejects(connect({ kubeconfig: kubeconfigOf('a', bad) }).get('/version'), {
    reason: 'unauthenticated',
    message: /the session has ended/,
  })
})

t.test('a tokenFile is read for each call', async (t) => {
  const kubeconfig = kubeconfigOf('a', { tokenFile: 'token' })
  const { connection } = connect({ kubeconfig })
  for (const token of ['first', 'second']) {
    writeFileSync(join(kubeconfig, '../token'), `${token}\n`)
    t.same((await connection.credentials()).headers, { Authorization: `Bearer ${token}` })
  }
})

t.test('an unfinished entry spoils no other', async (t) => {
  const kubeconfig = [fileOf('clusters: [{ name: draft }]'), kubeconfigOf('prod')].join(delimiter)
  t.equal(connect({ kubeconfig }).connection.server.host, 'prod.invalid')
})

t.test("calls go through the kubeconfig's proxy-url", needs(...CONTROL_PLANE), async (t) => {
  const plane = await sharedPlane()
  const asked = []
  const proxy = createServer().on('connect', ({ url }, near) => {
    asked.push(url)
    near.write('HTTP/1.1 200 OK\r\n\r\n')
    pipeline(near, dial(plane.port, '127.0.0.1'), near, () => {})
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => void proxy.close())
  const config = JSON.parse(readFileSync(plane.kubeconfig, 'utf8'))
  config.clusters[0].cluster['proxy-url'] = `http://127.0.0.1:${proxy.address().port}`
  const client = connect({ kubeconfig: fileOf(JSON.stringify(config)), timeoutMs: 60_000 })
  t.equal((await client.get('/api/v1/namespaces/default')).metadata.name, 'default')
  t.same(asked, [`127.0.0.1:${plane.port}`])
})

t.test('the deadline covers a slow credential plugin', async (t) => {
  const kubeconfig = kubeconfigOf('a', plugin('setTimeout(() => process.exit(1), 1000)'))
  await t.rejects(connect({ kubeconfig, timeoutMs: 20 }).get('/version'), /no answer in 0.02 s/)
})

t.test("a named file or context never falls back to the pod's own cluster", async (t) => {
  const { podRoot, mount } = actAsPod(t, 6443)
  mount('token', 'x')
  t.equal(connect({ podRoot }).connection.server.host, '127.0.0.1:6443')
  t.throws(() => connect({ podRoot, kubeconfig: '/nonexistent' }), /no kubeconfig/)
  t.throws(() => connect({ podRoot, context: 'prod' }), /no kubeconfig/)
})

t.test('in a pod it follows the rotation of its token', needs(...CONTROL_PLANE), async (t) => {
  const plane = await sharedPlane()
  const accounts = '/api/v1/namespaces/default/serviceaccounts'
  const tokenOf = async (name: string) => {
    await plane.admin.create(accounts, { metadata: { name } })
    return (await plane.admin.create(`${accounts}/${name}/token`, {})).object.status.token
  }
  const { podRoot, mount } = actAsPod(t, plane.port)
  mount('ca.crt', plane.authority.cert)
  mount('token', await tokenOf('first'))
  const client = connect({ podRoot })
  const user = async () => {
    const { object } = await client.create('/apis/authentication.k8s.io/v1/selfsubjectreviews', {})
    return object.status.userInfo.username
  }
  t.equal(await user(), 'system:serviceaccount:default:first')

  mount('token', await tokenOf('second'))
  const { getTime } = Date.prototype
  let skew = 0
  // The token is read again once it is a minute old, so each look at the clock adds two.
  t.capture(Date.prototype, 'getTime', function () {
    return getTime.call(this) + (skew -= 120_000)
  })
  t.equal(await user(), 'system:serviceaccount:default:second')
})
