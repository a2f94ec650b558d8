import t from 'tap'
import { startControlPlane } from '../../lab/control-plane/index.js'
import { runFairlead, startFairlead } from '../../lab/process.js'
import { CONTROL_PLANE, needs } from '../../lab/programs.js'
import { until } from '../../lab/until.js'
import { CLAIM, define, install, POD_SPEC } from '../chart/cluster.js'
import { NAME, NAMESPACE } from '../chart/render.js'

const SYSTEM_PODS = '/api/v1/namespaces/kube-system/pods'
const SERVICES = '/api/v1/namespaces/default/services'

t.test('a running cluster', needs(...CONTROL_PLANE, 'helm'), async (t) => {
  const plane = await startControlPlane()
  t.teardown(() => plane.stop())
  const { admin } = plane
  await install(plane, { audit: { enabled: true } })
  const account = await plane.serviceAccountKubeconfig(NAMESPACE, 'fairlead')

  async function live(kubeconfig, ...args) {
    const { status, stdout } = await runFairlead(['check', '--live', '--format=json', ...args], {
      env: { KUBECONFIG: kubeconfig },
    })
    const report = JSON.parse(stdout)
    const found = report.findings.filter(({ severity }) => severity !== 'note')
    return {
      ...report,
      status,
      found: found.map(({ rule, severity }) => `${rule} ${severity}`).sort(),
    }
  }

  const claimant = (name) => ({
    metadata: { name, annotations: { [CLAIM]: NAME } },
    spec: { type: 'ExternalName', externalName: 'example.com' },
  })

  await t.test("check --live finds nothing in a sound one, with the chart's rights", async (t) => {
    t.match(await live(account), {
      status: 0,
      found: { length: 0 },
      live: { notJudged: { length: 0 } },
    })
  })

  await t.test('it reads claims, kubeadm-config and custom resources', async (t) => {
    const clusters = await define(plane, 'kops.k8s.io/v1alpha2', 'Cluster')
    await admin.create(clusters, {
      apiVersion: 'kops.k8s.io/v1alpha2',
      kind: 'Cluster',
      metadata: { name: 'dev.example.com' },
      spec: { masterPublicName: 'api.internal.dev.example.com' },
    })
    const labels = { 'k8s-app': 'kube-apiserver' }
    await admin.create(SYSTEM_PODS, {
      metadata: { ...claimant('api').metadata, labels },
      spec: POD_SPEC,
    })
    await admin.create('/api/v1/namespaces/default/pods', { ...claimant('app'), spec: POD_SPEC })
    const ClusterConfiguration =
      'apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\ncontrolPlaneEndpoint: 0.0.0.0:6443'
    const configMaps = '/api/v1/namespaces/kube-system/configmaps'
    await admin.create(configMaps, {
      metadata: { name: 'kubeadm-config' },
      data: { ClusterConfiguration },
    })

    const others = ['kops/equal-names error', 'kubeadm/endpoint-invalid error']
    t.same((await live(account)).found, ['claim/api-server-pod warning', ...others])
    const guarded = await live(account, '--name', NAME)
    t.same(guarded.found, ['claim/api-server-pod error', 'claim/guarded-name error', ...others])

    for (const path of [
      `${clusters}/dev.example.com`,
      `${SYSTEM_PODS}/api`,
      '/api/v1/namespaces/default/pods/app',
      `${configMaps}/kubeadm-config`,
    ]) {
      await admin.delete(path, { gracePeriodSeconds: 0 })
    }
  })

  await t.test('what it may not read is not judged, and never clean', async (t) => {
    const nobody = plane.kubeconfigFor(await plane.authority.issue({ commonName: 'nobody' }))
    const { status, findings, live: read } = await live(nobody)
    t.equal(status, 1)
    t.ok(read.notJudged.includes('services') && read.notJudged.includes('clusters.kops.k8s.io'))
    t.match(
      findings.find(({ subject }) => subject === 'nodes'),
      {
        rule: 'input/unreadable',
        message: /grant nobody the right to list nodes/,
        remedy: /Grant that right/,
      },
    )
  })

  await t.test('the audit', async (t) => {
    const replicas = [1, 2].map(() =>
      startFairlead(
        [
          'webhook',
          '--port=0',
          '--metrics-port=0',
          `--name=${NAME}`,
          '--log-level=debug',
          `--tls-secret=${NAMESPACE}/fairlead-tls`,
          '--audit-interval=1',
          `--namespace=${NAMESPACE}`,
        ],
        { env: { KUBECONFIG: account } },
      ),
    )
    t.teardown(() => Promise.all(replicas.map((replica) => replica.stop('SIGKILL'))))
    const audits = (replica) => replica.stderr.split('audited the cluster').length - 1
    const leader = await until('a first audit', () =>
      replicas.find((replica) => audits(replica) > 0),
    )
    const follower = replicas.find((replica) => replica !== leader)
    const counts = async (replica) => {
      const [, url] = await replica.waitFor(/"metricsUrl":"(.*?)"/)
      const text = await (await fetch(new URL('/metrics', url))).text()
      return text.match(/^fairlead_audit_findings.*/gm) ?? []
    }
    const reportIn = (path, what, test) =>
      until(what, async () => {
        const report = await admin.find(`${path}/fairlead`)
        return report && test(report) && report
      })

    await t.test(
      'publishes a PolicyReport once that is served, and writes only on change',
      async (t) => {
        t.match(leader.stderr, /no report API/)
        await admin.create(SERVICES, claimant('orders'))
        const path = await define(
          plane,
          'wgpolicyk8s.io/v1alpha2',
          'ClusterPolicyReport',
          'Cluster',
        )
        const report = await reportIn(path, 'the finding', ({ summary }) => summary.fail === 1)
        t.match(report.results, [{ policy: 'claim/guarded-name', resources: [{ name: 'orders' }] }])
        t.match(report.metadata.ownerReferences, [{ kind: 'ValidatingWebhookConfiguration' }])
        t.same(await counts(leader), [
          'fairlead_audit_findings{rule="claim/guarded-name",severity="error"} 1',
        ])
        t.same(await counts(follower), [])

        const before = audits(leader)
        await until('two more audits', () => audits(leader) >= before + 2)
        t.equal(leader.stderr.split('"report":"written"').length - 1, 1)
      },
    )

    let reports
    await t.test(
      'keeps one report when OpenReports comes, and moves if that is deleted',
      async (t) => {
        const legacy = '/apis/wgpolicyk8s.io/v1alpha2/clusterpolicyreports/fairlead'
        reports = await define(plane, 'openreports.io/v1alpha1', 'ClusterReport', 'Cluster')
        const before = audits(leader)
        await until('two more audits', () => audits(leader) >= before + 2)
        t.equal(await admin.find(`${reports}/fairlead`), undefined)
        await admin.delete(legacy)
        t.equal((await reportIn(reports, 'the new report', () => true)).kind, 'ClusterReport')
        t.equal(await admin.find(legacy), undefined)
      },
    )

    await t.test('notices a tunnel pod that keeps restarting', async (t) => {
      const metadata = { name: 'konnectivity-agent-x', labels: { app: 'konnectivity-agent' } }
      await admin.create(SYSTEM_PODS, { metadata, spec: POD_SPEC })
      await admin.patch(`${SYSTEM_PODS}/${metadata.name}/status`, {
        status: {
          phase: 'Running',
          conditions: [{ type: 'Ready', status: 'True' }],
          containerStatuses: [
            { name: 'main', image: 'main', imageID: '', ready: true, restartCount: 40 },
          ],
        },
      })
      const restarts = ({ results }) => results.some(({ policy }) => policy === 'tunnel/restarts')
      t.equal((await reportIn(reports, 'the restarts', restarts)).summary.fail, 1)
      await admin.delete(`${SYSTEM_PODS}/${metadata.name}`, { gracePeriodSeconds: 0 })
    })

    await t.test('caps the results, and counts them all', async (t) => {
      await Promise.all(
        Array.from({ length: 104 }, (_, n) => admin.create(SERVICES, claimant(`more-${n}`))),
      )
      const report = await reportIn(reports, 'all findings', ({ summary }) => summary.fail === 105)
      t.equal(report.results.length, 100)
    })

    await t.test('outlives an API-server restart and its leader, and then clears', async (t) => {
      await plane.restart(() => leader.waitFor(/the audit failed/))
      const before = replicas.map(audits)
      const current = await until('the next audit', () =>
        replicas.find((replica, n) => audits(replica) > before[n]),
      )
      t.equal((await current.stop()).status, 0)
      await plane.kubectl([
        'delete',
        '--raw',
        SERVICES.concat('?fieldSelector=metadata.name!%3Dkubernetes'),
      ])
      const report = await reportIn(
        reports,
        'the report to clear',
        ({ summary }) => summary.fail === 0,
      )
      t.same(report.results, [])
      t.same(await counts(replicas.find((replica) => replica !== current)), [])
    })
  })
})
