import { crossZoneOff } from '../../../../src/platforms/kops/rules/cross-zone-off.js'
import { testRule } from '../../test-rule.js'
import { group, prod } from '../specs.js'

const cluster = (settings, subnets, mark = '') =>
  prod(`
    api: { loadBalancer: { useForInternalApi: true, ${settings} } } ${mark}
    subnets: [{ name: a, zone: one }, { name: a2, zone: one }, { name: b, zone: two }]`) +
  group('masters', `role: Master, subnets: [${subnets}]`)

testRule(crossZoneOff, {
  'two zones': {
    files: cluster('', 'a, b', '# <- note'),
    message:
      "The masters are in 2 zones and cross-zone balancing is off, so each balancer address depends on one zone's master.",
  },
  'two subnets of one zone': cluster('', 'a, a2'),
  'turned on': cluster('crossZoneLoadBalancing: true', 'a, b'),
})
