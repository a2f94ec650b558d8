import { internalNlbHairpin } from '../../../../src/platforms/kops/rules/internal-nlb-hairpin.js'
import { testRule } from '../../test-rule.js'
import { MANAGED, prod } from '../specs.js'

const balancer = (settings, mark = '') => prod(`api: { loadBalancer: { ${settings} } } ${mark}`)

testRule(internalNlbHairpin, {
  'with the flag': {
    files: balancer('type: Internal, class: Network, useForInternalApi: true', '# <- error'),
    message:
      'kOps refuses useForInternalApi on an internal NLB, because a master that is routed to itself times out.',
  },
  managed: { files: balancer('type: Internal, class: Network', '# <- warning'), settings: MANAGED },
  'not used by nodes': balancer('type: Internal, class: Network'),
  Classic: balancer('type: Internal, useForInternalApi: true'),
  public: balancer('class: Network, useForInternalApi: true'),
})
