import { X509Certificate } from 'node:crypto'
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { Agent } from 'node:https'
import { join } from 'node:path'
import t from 'tap'
import { scratchFolder } from '../../../lab/scratch.js'
import { until } from '../../../lab/until.js'
import { JobError } from '../../../src/engine/job-error.js'
import { certificateFiles } from '../../../src/webhook/certificates/files.js'
import { authority, newLeaf, runningWebhook } from '../running.js'

/** A folder that changes the way the kubelet changes a mounted Secret. */
function mountedSecret(first) {
  const folder = scratchFolder()
  const inside = (...path) => join(folder, ...path)
  let version = 0
  function update({ cert, key }) {
    mkdirSync(inside(`..${++version}`))
    writeFileSync(inside(`..${version}`, 'tls.crt'), cert)
    writeFileSync(inside(`..${version}`, 'tls.key'), key)
    symlinkSync(`..${version}`, inside('..data_tmp'))
    renameSync(inside('..data_tmp'), inside('..data'))
    rmSync(inside(`..${version - 1}`), { recursive: true, force: true })
  }
  update(first)
  for (const file of ['tls.crt', 'tls.key']) symlinkSync(join('..data', file), inside(file))
  const certificates = { ...certificateFiles(inside('tls.crt'), inside('tls.key')), intervalMs: 10 }
  return { update, certificates }
}

const serialOf = ({ cert }) => new X509Certificate(cert).serialNumber
const served = async (webhook) => (await webhook.call('/healthz')).certificate.serialNumber

t.test('a swapped symlink is served without a restart, and open connections live on', async (t) => {
  const { update, certificates } = mountedSecret(await newLeaf())
  const webhook = await runningWebhook(t, { certificates })
  const agent = new Agent({ keepAlive: true })
  t.teardown(() => agent.destroy())
  await webhook.call('/healthz', undefined, { agent })
  const [[socket]] = Object.values(agent.freeSockets)

  for (const leaf of [await newLeaf(), await newLeaf()]) {
    update(leaf)
    await until('the new leaf is served', async () => (await served(webhook)) === serialOf(leaf))
  }
  t.equal((await webhook.call('/healthz', undefined, { agent })).status, 200)
  t.equal(Object.values(agent.freeSockets)[0][0], socket)
})

t.test('a broken update leaves the last good certificate, and is logged once', async (t) => {
  const [first, second] = [await newLeaf(), await newLeaf()]
  const { update, certificates } = mountedSecret(first)
  const webhook = await runningWebhook(t, { certificates })
  const end = Date.parse(new X509Certificate(first.cert).validTo) / 1000
  t.match(await webhook.metrics(), `expiry_timestamp_seconds{certificate="serving"} ${end}`)

  update({ cert: second.cert, key: first.key })
  await until('it has failed often', async () =>
    /failures_total \d\d/.test(await webhook.metrics()),
  )
  t.equal(await served(webhook), serialOf(first))
  t.equal(webhook.logs.filter((line) => line.includes('is not the key of')).length, 1)

  update(second)
  await until('it recovers', async () => (await served(webhook)) === serialOf(second))
  t.match(webhook.logs.join(''), 'in order again')
})

t.test('a certificate that has ended is reported', async (t) => {
  const ended = await authority.issue({ commonName: 'old', notAfter: new Date(Date.now() - 1000) })
  const { logs } = await runningWebhook(t, { certificates: mountedSecret(ended).certificates })
  t.match(logs.join(''), /tls.crt ended on .* Have it issued again/)
})

t.test('at start-up a bad file is an error that names it', async (t) => {
  const { cert, key } = await newLeaf()
  const damagedChain = `${cert}-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n`
  const cases = [
    [certificateFiles('missing.crt', 'missing.key'), /Cannot read missing.crt .* --tls-cert/],
    [mountedSecret({ cert: key, key: cert }).certificates, /tls.crt holds no PEM certificate/],
    [mountedSecret({ cert, key: 'garbage' }).certificates, /tls.key is not the key of .*tls.crt/],
    [mountedSecret({ cert: damagedChain, key }).certificates, /tls.crt cannot be served/],
  ]
  for (const [certificates, message] of cases) {
    const error = await runningWebhook(t, { certificates }).catch((error) => error)
    t.type(error, JobError)
    t.match(error.message, message)
  }
})
