import { clusterUnsettled } from '../../../src/dns/rules/cluster-unsettled.js'
import { testDnsRule } from './test-dns-rule.js'

testDnsRule(clusterUnsettled, ['The master master-2 is cordoned or being deleted.'], {
  'a master that is not Ready': [
    'masters: { master-1: { ready: false } }',
    'The master master-1 is not Ready.',
  ],
  'a master with no pod yet': [
    'masters: { master-3: { pod: false } }',
    'The master master-3 has no API-server pod.',
  ],
  'a master that the balancer does not serve': [
    'balancer: { targets: [{ id: i-1, healthy: true }, { id: i-2, healthy: true }] }',
    'The master master-3 is not healthy in the load balancer api-prod.',
  ],
})
