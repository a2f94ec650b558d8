import { tlsOnLb } from '../../../../src/platforms/kops/rules/tls-on-lb.js'
import { testRule } from '../../test-rule.js'
import { MANAGED, prod } from '../specs.js'

const balancer = (settings, mark = '') =>
  prod(`api: { loadBalancer: { sslCertificate: "arn:x", ${settings} } } ${mark}`)

testRule(tlsOnLb, {
  'Classic by default': {
    files: balancer('', '# <- error'),
    message:
      'A Classic balancer with sslCertificate decrypts all API traffic, so client certificates never arrive.',
  },
  'an NLB for outside clients': balancer('class: Network'),
  'an NLB that nodes use': balancer('class: Network, useForInternalApi: true', '# <- error'),
  'a managed NLB': { files: balancer('class: Network', '# <- error'), settings: MANAGED },
  'an empty certificate': prod(`api: { loadBalancer: { sslCertificate: "" } }`),
})
