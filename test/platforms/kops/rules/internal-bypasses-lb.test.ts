import { internalBypassesLb } from '../../../../src/platforms/kops/rules/internal-bypasses-lb.js'
import { testRule } from '../../test-rule.js'
import { configured, group, MANAGED, masters, prod, v1alpha3 } from '../specs.js'

const balancer = (type, mark = '') => `
  api:
    loadBalancer: ${mark}
      type: ${type}`

testRule(internalBypassesLb, {
  'an internal balancer and three masters': {
    files: prod(balancer('Internal', '# <- error')) + masters(3),
    message:
      'api.internal.prod.example.com lists the 3 API servers instead of the internal load balancer, so nodes keep dialling a master that is gone.',
  },
  'an internal balancer and an unknown count': prod(balancer('Internal', '# <- error')),
  'an internal balancer and one master': prod(balancer('Internal', '# <- warning')) + masters(1),
  'a public balancer and three masters': prod(balancer('Public', '# <- warning')) + masters(3),
  'a public balancer and one master': prod(balancer('Public', '# <- note')) + masters(1),
  'an unknown type is no error': prod(balancer('$TYPE', '# <- warning')) + masters(3),
  'APIServer groups count':
    prod(balancer('Public', '# <- warning')) +
    masters(1) +
    group('api', 'role: APIServer, minSize: 1'),
  'so do the members of etcd': prod(`
    api: { loadBalancer: {} } # <- warning
    etcdClusters: [{ name: main, etcdMembers: [{ name: a }, { name: b }, { name: c }] }]`),
  'a private control plane gets a balancer by default':
    prod(`
      api: {} # <- warning
      subnets: [{ name: a, type: Private }]`) + masters(3),
  'the flag': prod(`api: { loadBalancer: { type: Internal, useForInternalApi: true } }`),
  'the flag in v1alpha3': v1alpha3(
    `api: { loadBalancer: { type: Internal, useForInternalAPI: true } }`,
  ),
  'a managed name': { files: prod(balancer('Internal')), settings: MANAGED },
  'only another name is managed': {
    files: prod(balancer('Internal', '# <- error')),
    settings: configured({ managed: ['api.prod.example.com'] }),
  },
  'another cloud': prod(`${balancer('Internal')}\n  cloudProvider: gce`),
  'another cloud in v1alpha3': v1alpha3(`${balancer('Internal')}\n  cloudProvider: { azure: {} }`),
  gossip: prod(balancer('Internal'), { name: 'prod.k8s.local' }),
  'a name that is a placeholder may be gossip': prod(balancer('Internal'), { name: '$NAME' }),
  'but not under a domain': prod(balancer('Internal', '# <- error'), { name: '$ENV.example.com' }),
  'the remedy spells the flag for v1alpha3': {
    files: v1alpha3(`api: { loadBalancer: { type: Internal } } # <- error`),
    remedy: /set useForInternalAPI instead/,
  },
  'and does not offer it on an internal NLB': {
    files: prod(`api: { loadBalancer: { type: Internal, class: Network } } # <- error`),
    remedy: /in fairlead\.yaml\.$/,
  },
})
