// Which requests the real API server sends, under the chart's registrations.
import { once } from 'node:events'
import { createServer } from 'node:https'
import { json } from 'node:stream/consumers'
import t from 'tap'
import { startControlPlane } from '../../lab/control-plane/index.js'
import { CONTROL_PLANE, needs } from '../../lab/programs.js'
import { until } from '../../lab/until.js'
import { PING_LABEL } from '../../src/kube/names.js'
import { API_SERVER, CLAIM, define, install, POD_SPEC, STATE } from '../chart/cluster.js'
import { CLUSTER, NAME } from '../chart/render.js'

const claim = { annotations: { [CLAIM]: NAME } }
const core = (namespace, resource) => `/api/v1/namespaces/${namespace}/${resource}`
const SYSTEM_PODS = core('kube-system', 'pods')
const INGRESSES = '/apis/networking.k8s.io/v1/namespaces/default/ingresses'
const SPECS = {
  pods: POD_SPEC,
  services: { ports: [{ port: 80 }] },
  ingresses: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
}

/** Where an object is created, its metadata, and how many reviews that must cause. */
const REQUESTS = {
  'a plain pod': [core('default', 'pods'), {}, 0],
  'a plain pod in kube-system': [SYSTEM_PODS, { labels: { a: 'b' }, annotations: { a: 'b' } }, 0],
  'a pod with no labels in kube-system': [SYSTEM_PODS, {}, 0],
  "kOps's API-server pod": [SYSTEM_PODS, { labels: API_SERVER }, 1],
  'that pod with its claim': [SYSTEM_PODS, { labels: API_SERVER, ...claim }, 1],
  "kubeadm's API-server pod": [SYSTEM_PODS, { labels: { component: 'kube-apiserver' } }, 1],
  'that label in another namespace': [core('default', 'pods'), { labels: API_SERVER }, 0],
  'that label with a claim': [core('default', 'pods'), { labels: API_SERVER, ...claim }, 1],
  'any pod with a claim': [SYSTEM_PODS, claim, 1],
  'a plain Service': [core('default', 'services'), {}, 0],
  'a Service with a claim': [core('default', 'services'), claim, 1],
  'a Service dressed as an API server': [
    core('kube-system', 'services'),
    { labels: API_SERVER, ...claim },
    1,
  ],
  'a plain Ingress': [INGRESSES, {}, 0],
  'an Ingress with a claim': [INGRESSES, claim, 1],
  'kubeadm-config': [core('kube-system', 'configmaps'), { name: 'kubeadm-config' }, 1],
  'its namesake elsewhere': [core('default', 'configmaps'), { name: 'kubeadm-config' }, 0],
  'another ConfigMap': [core('kube-system', 'configmaps'), {}, 0],
}

const KINDS = [
  ['kops.k8s.io/v1alpha2', 'Cluster'],
  ['cluster.x-k8s.io/v1beta2', 'Cluster'],
  ['infrastructure.cluster.x-k8s.io/v1beta2', 'AWSCluster'],
  ['infrastructure.cluster.x-k8s.io/v1beta1', 'AzureClusterTemplate'],
  ['controlplane.cluster.x-k8s.io/v1beta1', 'KubeadmControlPlane'],
]

t.test('the registrations', needs(...CONTROL_PLANE, 'helm'), async (t) => {
  const plane = await startControlPlane()
  t.teardown(() => plane.stop())
  let reviews = 0
  const keys = await plane.authority.issue({ commonName: 'counter', names: ['127.0.0.1'] })
  const counter = createServer(keys, async (incoming, reply) => {
    const { apiVersion, kind, request } = await json(incoming)
    reviews += 1
    reply.setHeader('content-type', 'application/json')
    reply.end(JSON.stringify({ apiVersion, kind, response: { uid: request.uid, allowed: true } }))
  })
  const stopCounter = () => counter.close().closeAllConnections()
  t.teardown(stopCounter)
  await once(counter.listen(0, '127.0.0.1'), 'listening')
  await install(plane, {
    cluster: CLUSTER,
    ports: { webhook: counter.address().port },
    tls: { source: 'secret', secretName: 'mine', caBundle: plane.authority.cert },
  })

  async function reviewsOf(write: () => Promise<unknown>) {
    const before = reviews
    await write()
    return reviews - before
  }
  const ping = (dryRun) =>
    plane.admin.patch(STATE, { metadata: { labels: { [PING_LABEL]: 'x' } } }, { dryRun })
  const create = (path, metadata, options?) =>
    plane.admin.create(
      path,
      { metadata: { generateName: 'a-', ...metadata }, spec: SPECS[path.split('/').at(-1)] },
      options,
    )
  await until('the registrations are in force', () => reviewsOf(() => ping(true)))

  for (const [what, [path, metadata, wanted]] of Object.entries(REQUESTS)) {
    await t.test(`${what} is reviewed ${wanted ? 'once' : 'never'}`, async (t) => {
      let name
      const creating = async () => ({ name } = (await create(path, metadata)).object.metadata)
      t.equal(await reviewsOf(creating), wanted, 'at CREATE')
      const edit = { metadata: { labels: { edited: 'yes' } } }
      t.equal(
        await reviewsOf(() => plane.admin.patch(`${path}/${name}`, edit)),
        wanted,
        'at UPDATE',
      )
      t.equal(await reviewsOf(() => plane.admin.delete(`${path}/${name}`)), 0, 'at DELETE')
    })
  }

  await t.test('kOps and Cluster API objects are reviewed', async (t) => {
    const paths = await Promise.all(KINDS.map((type) => define(plane, ...type)))
    for (const [index, [apiVersion, kind]] of KINDS.entries()) {
      const object = { apiVersion, kind, metadata: { name: 'prod' } }
      t.equal(await reviewsOf(() => plane.admin.create(paths[index], object)), 1, kind)
    }
  })

  await t.test('no condition failed to evaluate, which Ignore would hide', async (t) => {
    const metrics = await plane.kubectl(['get', '--raw', '/metrics'])
    t.match(metrics, /^apiserver_admission_match_condition_exclusions_total/m)
    t.notMatch(metrics, /^apiserver_admission_match_condition_evaluation_errors_total/m)
  })

  await t.test('with the webhook down, only the ping fails', async (t) => {
    stopCounter()
    await t.rejects(ping(true), /ping\.fairlead\.internal/)
    await t.resolves(ping(false), 'a real write with the same label')
    for (const [what, [path, metadata]] of Object.entries(REQUESTS)) {
      await t.resolves(create(path, metadata, { dryRun: true }), what)
    }
  })
})
