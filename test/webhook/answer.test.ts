import t from 'tap'
import { reviewOf } from '../../src/webhook/answer.js'

const REQUEST = { apiVersion: 'admission.k8s.io/v1', uid: 'id' }
const responseTo = (answer) => reviewOf(REQUEST, answer).response

t.test('an empty answer admits, and says nothing more', async (t) => {
  t.strictSame(reviewOf(REQUEST, {}), {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    response: { uid: 'id', allowed: true },
  })
})

t.test(
  'a refusal is a 403 with one line a finding, and the rules go to the audit log',
  async (t) => {
    const findings = [{ rule: 'a/one' }, { rule: 'a/two' }, { rule: 'a/one' }]
    t.strictSame(responseTo({ refusals: ['First.', 'Second,\n  in two lines.'], findings }), {
      uid: 'id',
      allowed: false,
      status: { code: 403, reason: 'Forbidden', message: 'First.\nSecond, in two lines.' },
      auditAnnotations: { findings: 'a/one,a/two' },
    })
  },
)

t.test('a refusal stays small, however much is wrong', async (t) => {
  const { message } = responseTo({ refusals: Array(500).fill('x'.repeat(50_000)) }).status
  t.ok(message.length < 21_000)
  t.match(message, /And 490 more\.$/)
})

t.test('warnings are distinct lines without control characters', async (t) => {
  const warnings = ['one\ntwo', 'one two', '\u001b[31mred\u0085\u202e']
  t.same(responseTo({ warnings }).warnings, ['one two', '[31mred'])
})

t.test("warnings fit the API server's 4,096 characters, and the rest are counted", async (t) => {
  const many = Array.from({ length: 30 }, (_, index) => `${index} `.padEnd(400, 'x'))
  const { warnings } = responseTo({ warnings: many })
  t.same(warnings.slice(0, -1), many.slice(0, 10))
  t.match(warnings.at(-1), 'fairlead has 20 more')
  t.ok(warnings.join('').length <= 4096)
  t.equal(responseTo({ warnings: ['x'.repeat(9000)] }).warnings[0].length, 1000)
})
