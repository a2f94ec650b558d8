import t from 'tap'
import { outputOf, run } from '../../lab/process.js'
import { CONTROL_PLANE, needs } from '../../lab/programs.js'

const isRoot = process.getuid?.() === 0
const mayUnshare = isRoot || process.env.FAIRLEAD_TEST_USER_NAMESPACES
const skip =
  needs(...CONTROL_PLANE, 'nft', 'ip').skip ||
  (!mayUnshare &&
    'it makes network namespaces; run as root, or set FAIRLEAD_TEST_USER_NAMESPACES=1')

t.test('fairlead probe on a control-plane node, behind real DNAT', { skip }, async (t) => {
  const namespaces = ['--net', '--mount', ...(isRoot ? [] : ['--map-root-user'])]
  const output = await run('unshare', [...namespaces, process.execPath, '.build/lab/hairpin.js'])
  const reports = JSON.parse(outputOf(output))
  const seen = (balancer) => {
    const { findings, endpoint } = reports[balancer]
    return [findings.map(({ rule }) => rule), endpoint.addresses[0].tries.timedOut]
  }

  t.test('with one master, every connection hairpins', async (t) => {
    t.same(seen('keeps the source'), [['probe/hairpin'], 12])
  })
  t.test('with three, a third of them do', async (t) => {
    t.same(seen('keeps it for one target in three'), [['probe/hairpin'], 4])
  })
  t.test('a balancer that replaces the source comes out clean', async (t) => {
    t.same(seen('replaces the source'), [[], 0])
  })
})
