import { endpointReplaced } from '../../../../src/platforms/kops/rules/endpoint-replaced.js'
import { testRule } from '../../test-rule.js'
import { group, MANAGED, prod } from '../specs.js'

const balancer = (settings, mark = '') => prod(`api: { loadBalancer: { ${settings} } } ${mark}`)
const zones = (names, mark = '') =>
  prod(`
    api: { loadBalancer: { class: Network } } ${mark}
    subnets: [${names.map((name) => `{ name: ${name}, zone: ${name}, type: Utility }`)}]`)
const rivals = (mark = '') =>
  prod(`
    api: { loadBalancer: { class: Network, type: Internal } } ${mark}
    subnets: [${['a', 'b2', 'b1', 'c'].map((name) => `{ name: ${name}, zone: ${name[0]}, type: Private }`)}]`)
const master = (subnet) => group(subnet, `role: Master, subnets: [${subnet}]`)

testRule(endpointReplaced, {
  'the type changes from its default': {
    before: balancer(''),
    files: balancer('type: Internal', '# <- error'),
    message:
      'The API balancer changes from Public to Internal, which cannot be done in place: it must be deleted and made again.',
  },
  'defaults are written out': {
    before: balancer(''),
    files: balancer('type: Public, class: Classic'),
  },
  'the class changes under outside clients': {
    before: balancer(''),
    files: balancer('class: Network', '# <- warning'),
  },
  'the class changes under the nodes': {
    before: balancer(''),
    files: balancer('class: Network', '# <- error'),
    settings: MANAGED,
  },
  'the balancer goes': { before: balancer(''), files: prod(`api: { dns: {} } # <- error`) },
  'the DNS type changes': {
    before: prod(`api: {}`),
    files: prod(`topology: { dns: { type: Private } } # <- error`),
  },
  'a subnet goes': {
    before: balancer('subnets: [{ name: a }, { name: b }]'),
    files: balancer('subnets: [{ name: b }]', '# <- error'),
  },
  'a subnet is added': {
    before: balancer('subnets: [{ name: a }]'),
    files: balancer('subnets: [{ name: b }, { name: a }]'),
  },
  'a subnet that kOps chose goes': { before: zones(['a', 'b']), files: zones(['a'], '# <- error') },
  'a placeholder is no change': { before: balancer(''), files: balancer('type: $TYPE') },
  'the whole cluster is deleted': { before: balancer(''), files: {} },
  "a new master's subnet displaces the one that kOps chose": {
    before: rivals() + master('a') + master('c'),
    files: rivals('# <- error') + master('a') + master('c') + master('b2'),
    message: 'The API balancer loses the subnet b1, and with it an address that clients hold.',
  },
  'a new master in the chosen subnet': {
    before: rivals() + master('a'),
    files: rivals() + master('a') + master('b1'),
  },
  'without the masters, the choice is unknown': {
    before: rivals() + master('b2'),
    files: rivals(),
  },
  'a chosen subnet changes its type': {
    before: zones(['a', 'b']),
    files: zones(['a', 'b'], '# <- error').replace('Utility', 'Private'),
  },
  'its type becomes a placeholder': {
    before: zones(['a', 'b']),
    files: zones(['a', 'b']).replace('Utility', '$TYPE'),
  },
})
