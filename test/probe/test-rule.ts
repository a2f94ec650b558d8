import { readFileSync } from 'node:fs'
import { load } from 'js-yaml'
import t from 'tap'
import { judge } from '../../src/engine/judge.js'
import { endpointOf } from '../../src/probe/endpoint.js'
import { probeRules } from '../../src/probe/rules/index.js'

const NOW = Date.parse('2026-06-01T00:00:00Z')

export const CERTIFICATE = {
  coversName: true,
  names: ['api.example.com'],
  issuer: 'kubernetes',
  expires: '2027-06-01T00:00:00.000Z',
}

export const READY = { certificate: CERTIFICATE, readyz: { status: 200, failing: [] } }

function findingsOf(rules, seen) {
  const base = { name: 'api.example.com', port: 443, fromDns: true, addresses: [] }
  const { findings, failures } = judge(rules, { subjects: [endpointOf({ ...base, ...seen }, NOW)] })
  if (failures.length > 0) throw failures[0].error
  return findings.map(({ severity, message }) => `${severity}: ${message}`)
}

/** Runs the rule's examples, and cases of the form `[observation, ...findings]`. */
export function testRule(rule, cases) {
  t.test(rule.id, async (t) => {
    t.test('its examples', async (t) => {
      const example = (name) => load(readFileSync(`examples/${rule.id}/${name}.yaml`, 'utf8'))
      t.equal(findingsOf([rule], example('bad')).length, 1)
      t.same(findingsOf(probeRules, example('good')), [])
    })
    for (const [title, [seen, ...wanted]] of Object.entries(cases)) {
      t.test(title, async (t) => t.same(findingsOf([rule], seen), wanted))
    }
  })
}
