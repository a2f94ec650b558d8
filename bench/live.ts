// The memory of `check --live` and of the audit on a real API server that holds many pods.
// node scripts/run.js bench/live.ts [PODS]
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { startControlPlane } from '../lab/control-plane/index.js'
import { outputOf, run, start } from '../lab/process.js'
import { scratchFolder } from '../lab/scratch.js'

const count = Number(process.argv[2] ?? 50_000)
const NAME = 'api.internal.prod.example.com'

/** One in a hundred is in kube-system, where whole objects are read. The last claims the name. */
function pod(index) {
  const claim = index === count - 1 ? { 'dns.alpha.kubernetes.io/internal': NAME } : {}
  const env = Array.from({ length: 10 }, (_, n) => ({
    name: `SETTING_${n}`,
    value: 'x'.repeat(40),
  }))
  return {
    metadata: {
      name: `app-${index}`,
      namespace: index % 100 === 0 ? 'kube-system' : 'default',
      labels: { app: `app-${index % 500}`, tier: 'backend' },
      annotations: { 'example.com/checksum': 'f'.repeat(64), ...claim },
    },
    spec: { containers: [{ name: 'main', image: 'example.com/app:1', env }] },
  }
}

const plane = await startControlPlane()
let next = 0
await Promise.all(
  Array.from({ length: 32 }, async () => {
    while (next < count) {
      const object = pod(next++)
      await plane.admin.create(`/api/v1/namespaces/${object.metadata.namespace}/pods`, object)
    }
  }),
)

const bundle = join(scratchFolder(), 'bundle')
outputOf(await run(process.execPath, ['scripts/bundle.js', bundle]))
const env = { KUBECONFIG: plane.kubeconfig }
const REPORT_PEAK = `data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))`

console.log(`| ${count} pods | Time | Peak memory |\n| --- | --- | --- |`)
for (const [title, program] of [
  ['`check --live`, npm package', 'dist/fairlead.js'],
  ['`check --live`, image', join(bundle, 'dist/fairlead.js')],
]) {
  const started = performance.now()
  const args = [
    '--import',
    REPORT_PEAK,
    program,
    'check',
    '--live',
    '--name',
    NAME,
    '--format=json',
  ]
  const { stdout, stderr } = await run(process.execPath, args, { env })
  const { findings, live } = JSON.parse(stdout)
  if (findings.length !== 1 || live.objects < count) throw new Error(`A wrong verdict: ${stdout}`)
  const seconds = ((performance.now() - started) / 1000).toFixed(1)
  console.log(`| ${title} | ${seconds} s | ${Math.round(Number(stderr) / 1024)} MB |`)
}

const flags = ['--port=0', '--audit-interval=1', '--namespace=default', '--log-level=debug']
const webhook = start(process.execPath, [join(bundle, 'dist/fairlead.js'), 'webhook', ...flags], {
  env,
  cwd: bundle,
})
await webhook.waitFor(/(audited the cluster.*?){3}/s)
const [, peak] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${webhook.pid}/status`, 'utf8'))
console.log(`| The webhook container, over three audits | | ${Math.round(peak / 1024)} MB |`)
await Promise.all([webhook.stop(), plane.stop()])
