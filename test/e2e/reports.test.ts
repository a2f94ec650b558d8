// The definitions are written from the fields that the two APIs document, and allow no others.
import { load } from 'js-yaml'
import t from 'tap'
import { startControlPlane } from '../../lab/control-plane/index.js'
import { outputOf, runFairlead } from '../../lab/process.js'
import { CONTROL_PLANE, needs } from '../../lab/programs.js'
import { REPORT_APIS } from '../../src/report/policy-report.js'
import { define } from '../chart/cluster.js'
import { HOSTILE_REPORT, MIXED, render } from '../report/reports.js'

const text = { type: 'string' }
const oneOf = (...values) => ({ ...text, enum: values })
const all = (keys, schema) => Object.fromEntries(keys.map((key) => [key, schema]))
const object = (properties, required?) => ({ type: 'object', properties, required })
const list = (items) => ({ type: 'array', items })

const OUTCOMES = ['pass', 'fail', 'warn', 'error', 'skip']
const REFERENCE = object(all(['apiVersion', 'kind', 'name', 'namespace', 'uid'], text))
const RESULT = {
  ...all(['policy', 'rule', 'message', 'category', 'source'], text),
  result: oneOf(...OUTCOMES),
  severity: oneOf('critical', 'high', 'medium', 'low', 'info'),
  scored: { type: 'boolean' },
  timestamp: object(all(['seconds', 'nanos'], { type: 'integer' }), ['seconds', 'nanos']),
  resources: list(REFERENCE),
  properties: { type: 'object', additionalProperties: text },
}
const SCHEMA = object({
  scope: REFERENCE,
  summary: object(all(OUTCOMES, { type: 'integer' })),
  results: list(object(RESULT, ['policy'])),
})

t.test('a real API server', needs(...CONTROL_PLANE), async (t) => {
  const plane = await startControlPlane()
  t.teardown(() => plane.stop())
  const apply = (input) => plane.tryKubectl(['apply', '--validate=strict', '-f', '-'], { input })

  for (const [format, { apiVersion, kind }] of Object.entries(REPORT_APIS)) {
    const path = await define(plane, apiVersion, kind, 'Namespaced', SCHEMA)

    await t.test(`stores --format ${format} as it is`, async (t) => {
      const { stdout } = await runFairlead(['check', 'examples', '--format', format])
      const others = [MIXED, HOSTILE_REPORT, { findings: [] }].map((one) => render(format, one))
      for (const report of [stdout, ...(await Promise.all(others))]) {
        outputOf(await apply(report))
        const { summary, results } = await plane.admin.find(`${path}/fairlead`)
        t.strictSame([summary, results], [load(report).summary, load(report).results])
      }
    })

    await t.test(`would refuse a ${kind} with a wrong value or field`, async (t) => {
      const report = await render(format, MIXED)
      t.match(await apply(report.replace('result: fail', 'result: bad')), { status: 1 })
      t.match(await apply(report.replace('scored:', 'scores:')), { stderr: 'unknown field' })
    })
  }
})
