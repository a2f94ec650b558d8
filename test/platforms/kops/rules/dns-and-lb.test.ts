import { dnsAndLb } from '../../../../src/platforms/kops/rules/dns-and-lb.js'
import { testRule } from '../../test-rule.js'
import { prod, v1alpha3 } from '../specs.js'

testRule(dnsAndLb, {
  both: {
    files: prod(`
      api:
        dns: {} # <- error
        loadBalancer: { type: Public }`),
    message:
      'api.dns and api.loadBalancer both write api.prod.example.com, so master addresses replace the alias at the next roll.',
  },
  'null is absent': prod(`api: { dns: null, loadBalancer: {} }`),
  'api.dns alone, even in private subnets': prod(`
    api: { dns: {} }
    topology: { masters: private }`),
  'DNS None in v1alpha3': v1alpha3(`
    api: { dns: {}, loadBalancer: {} }
    networking: { topology: { dns: None } }`),
  'another cloud': prod(`
    api: { dns: {}, loadBalancer: {} }
    cloudProvider: digitalocean`),
})
