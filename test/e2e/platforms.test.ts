import t from 'tap'
import { startKopsCluster } from '../../lab/cluster/index.js'
import { CONTROL_PLANE, needs } from '../../lab/programs.js'
import { configMap, stream } from '../platforms/kubeadm/files.js'
import { awsCluster, capiCluster, controlPlane } from '../platforms/cluster-api/objects.js'
import { infrastructure } from '../platforms/cluster-api/objects.js'

function definition(group, kind, version) {
  const plural = `${kind.toLowerCase()}s`
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true }
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  }
}

const ORDERS = ['012', '021', '102', '120', '201', '210']
const HOSTS = `preKubeadmCommands: ['echo 127.0.0.1 apiserver.shop.capz.io >> /etc/hosts']`
const balancer = (settings, name) =>
  awsCluster(`controlPlaneLoadBalancer: { ${settings} }`, { name })

/** Each is sound only as a whole, so its infrastructure would be an error if unseen meant absent. */
const SOUND_CLUSTERS = [
  (name) => [
    capiCluster('AWSCluster', { name }),
    balancer('healthCheckProtocol: SSL', name),
    controlPlane(undefined, 'v1.29.9', name),
  ],
  (name) => [
    capiCluster('AzureCluster', { name }),
    infrastructure(
      'AzureCluster',
      'location: a\nnetworkSpec: { apiServerLB: { type: Internal } }',
      { name },
    ),
    controlPlane(HOSTS, 'v1.30.4', name),
  ],
]

t.test(
  'admission of Cluster API and kubeadm objects',
  needs(...CONTROL_PLANE, 'helm'),
  async (t) => {
    const cluster = await startKopsCluster({ masters: 1 })
    t.teardown(() => cluster.stop())
    const { plane, release } = cluster
    await plane.apply(
      definition('cluster.x-k8s.io', 'Cluster', 'v1beta2'),
      definition('infrastructure.cluster.x-k8s.io', 'AWSCluster', 'v1beta2'),
      definition('infrastructure.cluster.x-k8s.io', 'AzureCluster', 'v1beta2'),
      definition('controlplane.cluster.x-k8s.io', 'KubeadmControlPlane', 'v1beta1'),
    )
    await release.apply({ mode: 'enforce', cluster: 'none' })
    const apply = (input, ...flags) => plane.tryKubectl(['apply', '-f', '-', ...flags], { input })
    await cluster.until('the API server asks the webhook', async () => {
      const { stderr } = await apply(balancer('healthCheckProtocol: HTTP'), '--dry-run=server')
      return stderr.includes('lb/check-broken')
    })

    await t.test("a sound cluster's objects are admitted in any order", async (t) => {
      const objects = SOUND_CLUSTERS.flatMap((objectsOf, index) =>
        ORDERS.flatMap((order) => [...order].map((at) => objectsOf(`c${index}-${order}`)[at])),
      )
      const { status, stdout, stderr } = await apply(stream(...objects))
      t.equal(status, 0, stderr)
      t.equal(stdout.match(/ created$/gm).length, objects.length)
      t.match(stderr, /Warning: .*lb\/classic-tls-check/, 'the webhook did see them')
    })

    await t.test("an AWSCluster's loadBalancerType cannot change", async (t) => {
      t.has(await apply(balancer('loadBalancerType: nlb')), { status: 0 })
      for (const settings of ['loadBalancerType: classic', 'scheme: internet-facing']) {
        const { status, stderr } = await apply(balancer(settings))
        t.equal(status, 1)
        t.match(stderr, /denied the request: \[lb\/replaced\].*secondaryControlPlaneLoadBalancer/s)
      }
      t.has(await apply(balancer('loadBalancerType: nlb, crossZoneLoadBalancing: true')), {
        status: 0,
      })
      t.has(await plane.tryKubectl(['delete', 'awscluster', 'shop']), { status: 0 })
    })

    await t.test("the ConfigMap's endpoint moves only to a name that is a SAN", async (t) => {
      const [old, moved] = ['old', 'new'].map((host) => `controlPlaneEndpoint: ${host}.example.com`)
      const sans = 'apiServer: { certSANs: [old.example.com, new.example.com] }'
      t.has(await apply(configMap(old)), { status: 0 })

      const refusal = await apply(configMap(moved))
      t.equal(refusal.status, 1)
      t.match(refusal.stderr, /denied the request: \[kubeadm\/endpoint-changed\].*certSANs/s)
      t.match((await apply(configMap(''))).stderr, /denied the request: .* is gone/)
      t.match((await apply(configMap(`${old}\nnetworking: [`))).stderr, /denied.*input\/unreadable/)

      t.has(await apply(configMap(`${old}\n${sans}`)), { status: 0 })
      const move = await apply(configMap(`${moved}\n${sans}`))
      t.equal(move.status, 0)
      t.match(move.stderr, /Warning: .*kubeadm\/endpoint-changed/)
    })
  },
)
