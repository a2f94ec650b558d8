import { unresolved } from '../../../src/probe/rules/unresolved.js'
import { testRule } from '../test-rule.js'

testRule(unresolved, {
  'no answer': [
    { unresolved: 'x does not resolve: the resolver failed' },
    'error: x does not resolve: the resolver failed.',
  ],
})
