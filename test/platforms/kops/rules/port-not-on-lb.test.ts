import { portNotOnLb } from '../../../../src/platforms/kops/rules/port-not-on-lb.js'
import { testRule } from '../../test-rule.js'
import { prod } from '../specs.js'

const VIA = 'api: { loadBalancer: { useForInternalApi: true } }'
const CILIUM = 'networking: { cilium: { etcdManaged: true } }'

testRule(portNotOnLb, {
  'through the balancer': {
    files: prod(`${VIA}\n${CILIUM} # <- error`),
    message:
      'Cilium dials api.internal.prod.example.com:4003 for its etcd, and the load balancer behind that name does not listen there.',
  },
  'past the balancer': prod(`api: { loadBalancer: {} }\n${CILIUM}`),
  'DNS None adds the listener': prod(`${VIA}\n${CILIUM}\ntopology: { dns: { type: None } }`),
})
