import { perMasterRecords } from '../../../src/probe/rules/per-master-records.js'
import { testRule } from '../test-rule.js'

const seen = {
  addresses: [{ address: '10.0.0.1' }, { address: '10.0.0.9' }],
  controlPlaneAddresses: ['10.0.0.1'],
}

testRule(perMasterRecords, {
  'one of two': [
    seen,
    'warning: api.example.com lists control-plane nodes directly (10.0.0.1), so a dead one stays in the answer.',
  ],
  'a master that was dialled on purpose': [{ ...seen, fromDns: false }],
  'nodes that could not be listed': [{ ...seen, controlPlaneAddresses: undefined }],
})
