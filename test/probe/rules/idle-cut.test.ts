import { idleCut } from '../../../src/probe/rules/idle-cut.js'
import { testRule } from '../test-rule.js'

const seen = (outcome, seconds) => ({
  addresses: [{ address: '10.0.0.1', watch: { outcome, seconds } }],
})

testRule(idleCut, {
  'before the first ping': [
    seen('cut', 30),
    'error: A quiet watch through 10.0.0.1 was cut after 30 s.',
  ],
  'after it': [seen('cut', 35), 'warning: A quiet watch through 10.0.0.1 was cut after 35 s.'],
  silently: [
    seen('dropped', 360),
    'warning: A quiet watch through 10.0.0.1 was silently dropped within 360 s.',
  ],
})
