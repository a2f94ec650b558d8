import t from 'tap'
import { certificatesIn, isKeyOf } from '../../../src/webhook/certificates/pem.js'
import { isForeign, renew } from '../../../src/webhook/certificates/renewal.js'
import { authority, newLeaf } from '../running.js'

const DAY = 86_400_000
const START = Date.UTC(2030, 0, 1)
const EMPTY = { 'ca.crt': '', 'ca.key': '', 'tls.crt': '', 'tls.key': '' }
const SERVICE = 'fairlead.kube-system.svc'

const onDay = (keyring, day, needs = {}) =>
  renew(keyring, { hosts: [SERVICE], now: START + day * DAY, trusted: true, ...needs })
const leafOf = (keyring) => certificatesIn(keyring['tls.crt'])[0]
const authoritiesOf = (keyring) => certificatesIn(keyring['ca.crt'])
const isTrustedBy = (keyring, bundle) =>
  authoritiesOf(bundle).some((ca) => leafOf(keyring).verify(ca.publicKey))

t.test('an empty keyring gets a CA, and a leaf for the hosts and loopback', async (t) => {
  const keyring = await onDay(EMPTY, 0)
  const leaf = leafOf(keyring)
  t.ok(isTrustedBy(keyring, keyring) && isKeyOf(leaf, keyring['tls.key']))
  t.ok(leaf.checkHost(SERVICE) && leaf.checkIP('127.0.0.1') && leaf.checkIP('::1'))
  t.notOk(leaf.ca)
  t.ok(Date.parse(leaf.validFrom) < START, 'backdated')
  t.equal(await onDay(keyring, 0), undefined, 'and then nothing is due')
})

t.test('the leaf is renewed at two thirds of its life, under the same CA', async (t) => {
  const keyring = await onDay(EMPTY, 0)
  t.equal(await onDay(keyring, 59.9), undefined)
  const next = await onDay(keyring, 60, { trusted: false })
  t.equal(Date.parse(leafOf(next).validTo), START + 150 * DAY)
  t.not(next['tls.key'], keyring['tls.key'])
  t.equal(next['ca.crt'], keyring['ca.crt'])
})

t.test('a new CA joins the old, signs once it is trusted, and outlives it', async (t) => {
  const old = await onDay(await onDay(EMPTY, 0), 1200)
  t.equal(await onDay(old, 1216), undefined)

  const both = await onDay(old, 1217)
  t.equal(authoritiesOf(both).length, 2)
  t.equal(both['tls.crt'], old['tls.crt'])
  t.equal(await onDay(both, 1270, { trusted: false }), undefined, 'not even a leaf that is due')

  const moved = await onDay(both, 1218)
  t.notOk(isTrustedBy(moved, old))
  t.ok(isTrustedBy(moved, both))

  const late = await onDay(moved, 1824)
  t.equal(late['ca.crt'], both['ca.crt'])
  t.equal((await onDay(late, 1825))['ca.crt'], authoritiesOf(both)[0].toString())
})

t.test('over twelve years, the leaves and bundles of any two steps running agree', async (t) => {
  let keyring = await onDay(EMPTY, 0)
  const faults = []
  for (let day = 1; day < 12 * 365; day += 10) {
    const next = (await onDay(keyring, day)) ?? keyring
    const daysLeft = (Date.parse(leafOf(next).validTo) - START) / DAY - day
    const agree = next === keyring || (isTrustedBy(next, keyring) && isTrustedBy(keyring, next))
    if (!agree || daysLeft < 20 || authoritiesOf(next).length > 2) faults.push(day)
    keyring = next
  }
  t.same(faults, [])
})

t.test('a new host is added, and the old ones stay for replicas that want them', async (t) => {
  const first = await onDay(EMPTY, 0, { hosts: [SERVICE, 'fd00::10'] })
  const second = await onDay(first, 0, { hosts: ['10.0.0.1'] })
  t.ok(leafOf(second).checkIP('10.0.0.1'))
  t.equal(await onDay(second, 0, { hosts: [SERVICE, 'fd00::10'] }), undefined)
  t.equal(leafOf(second).subjectAltName.split(', ').length, 6, 'each only once')
})

t.test('what is damaged, has ended or is from the future is replaced at once', async (t) => {
  const sound = await onDay(EMPTY, 0)
  const stranger = await newLeaf()
  const cases = {
    'no leaf': [{ 'tls.crt': 'garbage' }, 0],
    'a wrong key': [{ 'tls.key': stranger.key }, 0],
    "another CA's leaf": [{ 'tls.crt': stranger.cert, 'tls.key': stranger.key }, 0],
    'no key for the CA, when the leaf ends': [{ 'ca.key': '' }, 91],
    'everything has ended': [{}, 4000],
    'a clock that was wrong': [{}, -10],
  }
  for (const [what, [damage, day]] of Object.entries(cases)) {
    const mended = await onDay({ ...sound, ...damage }, day, { trusted: false })
    t.ok(isTrustedBy(mended, mended) && isKeyOf(leafOf(mended), mended['tls.key']), what)
    t.equal(await onDay(mended, day), undefined, `${what}: once`)
  }
})

t.test("someone else's keys are told from ours", async (t) => {
  const { cert, key } = await newLeaf()
  t.ok(isForeign({ ...EMPTY, 'tls.crt': cert, 'tls.key': key }))
  t.ok(isForeign({ ...EMPTY, 'ca.crt': authority.cert }))
  t.notOk(isForeign(EMPTY))
  t.notOk(isForeign(await onDay(EMPTY, 0)))
})
