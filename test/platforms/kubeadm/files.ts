import { dedent } from '../test-rule.js'

/** A block of YAML, moved right so that it can stand under a key. */
export const indent = (text, spaces) => dedent(text).replace(/^(?=.)/gm, ' '.repeat(spaces))

export const stream = (...documents) => documents.join('\n---\n')

/** `mark` follows the line of `kind`, where a finding about an absent key lands. */
const kubeadm =
  (kind) =>
  (body = '', { version = 'v1beta4', mark = '' } = {}) =>
    `apiVersion: kubeadm.k8s.io/${version}\nkind: ${kind} ${mark}\n${dedent(body)}`

export const cluster = kubeadm('ClusterConfiguration')
export const init = kubeadm('InitConfiguration')
export const join = kubeadm('JoinConfiguration')

export const firstNode = init(`
  nodeRegistration: { name: cp-1 }
  localAPIEndpoint: { advertiseAddress: 10.0.1.11 }`)

export const secondNode = join(`
  nodeRegistration: { name: cp-2 }
  controlPlane:
    localAPIEndpoint: { advertiseAddress: 10.0.1.12 }`)

export const configMap = (body, mark = '') => `apiVersion: v1
kind: ConfigMap
metadata: { name: kubeadm-config, namespace: kube-system }
data:
  ClusterConfiguration: | ${mark}
${indent(cluster(body), 4)}`

export const node = (name, address, role = 'control-plane') => `apiVersion: v1
kind: Node
metadata: { name: ${name}, labels: { node-role.kubernetes.io/${role}: '' } }
status: { addresses: [{ type: InternalIP, address: ${address} }] }`
