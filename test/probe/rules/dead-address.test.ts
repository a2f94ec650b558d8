import { deadAddress } from '../../../src/probe/rules/dead-address.js'
import { READY, testRule } from '../test-rule.js'

const hung = {
  address: '10.0.0.1',
  failure: { stage: 'connect', timedOut: true },
  tries: { made: 12, timedOut: 12 },
}

testRule(deadAddress, {
  draining: [
    {
      addresses: [
        { address: '10.0.0.1', readyz: { status: 500, failing: ['shutdown'] } },
        { address: '10.0.0.2', ...READY },
      ],
    },
    'error: 10.0.0.1 answers 500 on /readyz (failing: shutdown). 1 of 2 addresses work.',
  ],
  'a server that wants a login is alive': [{ addresses: [{ readyz: { status: 401 } }] }],
  'a hairpin is left to its own rule': [{ addresses: [hung] }],
  "another master's address is no hairpin": [
    { addresses: [hung], controlPlaneAddresses: ['10.0.0.1'] },
    'error: 10.0.0.1 hangs on connecting.',
  ],
})
