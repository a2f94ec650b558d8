import { nodesNotAdmitted } from '../../../../src/platforms/kops/rules/nodes-not-admitted.js'
import { testRule } from '../../test-rule.js'
import { prod, v1alpha3 } from '../specs.js'

const cluster = (balancer, access, version = '1.30.0') =>
  prod(`
    kubernetesVersion: ${version}
    api: { loadBalancer: { useForInternalApi: true, ${balancer} } }
    networkCIDR: 10.0.0.0/16
    subnets:
      - { name: a, type: Private, cidr: 10.0.32.0/19 }
      - { name: u, type: Utility, cidr: 10.0.0.0/22 }
    kubernetesApiAccess: ${access}`)

const v1alpha1 = (access) =>
  prod(
    `
    api: { loadBalancer: { type: Internal, useForInternalApi: true } }
    topology: { masters: private }
    zones: [{ name: a, cidr: 10.0.0.0/22, privateCIDR: 10.0.32.0/19 }]
    adminAccess: ${access}`,
    { version: 'kops/v1alpha1' },
  )

testRule(nodesNotAdmitted, {
  'the whole network': cluster('type: Internal', '[10.0.0.0/8]'),
  "the nodes' subnet, in two halves": cluster('type: Internal', '[10.0.32.0/20, 10.0.48.0/20]'),
  'only the office': {
    files: cluster('type: Internal', '[192.0.2.0/24] # <- warning'),
    message:
      'Nodes reach the load balancer from 10.0.32.0/19, which the API access list does not cover.',
  },
  'an empty list': cluster('type: Internal', '[] # <- error'),
  'an empty list and a group of their own': cluster(
    'additionalSecurityGroups: [sg-1]',
    '[] # <- warning',
  ),
  'a prefix list may cover them': cluster('type: Internal', '[pl-123] # <- note'),
  'a public balancer, open to all': cluster('type: Public', '[0.0.0.0/0]'),
  'a public balancer never sees private addresses': cluster(
    'type: Public',
    '[10.0.0.0/16] # <- warning',
  ),
  'single public addresses may be the NAT gateways': cluster(
    'type: Public',
    '[192.0.2.7/32] # <- note',
  ),
  'an NLB has no security group before 1.29': cluster('class: Network', '[] # <- note', '1.28.0'),
  'a placeholder': cluster('type: Internal', '[$OFFICE]'),
  'nodes that bypass the balancer': prod(`api: { loadBalancer: {} }`),
  'v1alpha3 before kOps 1.26 has a spelling of its own': v1alpha3(`
    api: { loadBalancer: { useForInternalAPI: true } }
    kubernetesAPIAccess: [0.0.0.0/0]`),
  "the remedy names the apiVersion's own field": {
    files: v1alpha3(`
      api: { loadBalancer: { type: Internal, useForInternalAPI: true } } # <- error
      networking: { networkCIDR: 10.0.0.0/16 }`),
    remedy: 'Add 10.0.0.0/16 to spec.api.access.',
  },
  'a subnet in an additional block of the network': {
    files: prod(`
      api: { loadBalancer: { type: Internal, useForInternalApi: true } }
      networkCIDR: 10.0.0.0/16
      additionalNetworkCIDRs: [10.1.0.0/16]
      subnets: [{ name: a, type: Private, cidr: 10.1.0.0/20 }]
      kubernetesApiAccess: [10.0.0.0/16] # <- warning`),
    remedy: 'Add 10.1.0.0/20 to spec.kubernetesApiAccess.',
  },
  'v1alpha1 keeps its nodes in privateCIDR': v1alpha1('[10.0.32.0/19]'),
  'v1alpha1, with only the utility subnet': v1alpha1('[10.0.0.0/22] # <- warning'),
  'an empty adminAccess admits everyone': v1alpha1('[]'),
})
