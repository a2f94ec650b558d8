// Installs without a network: `npm ci` has left every locked package in npm's cache.
import { readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import t from 'tap'
import { startAws } from '../../lab/aws/server.js'
import { outputOf, run, start } from '../../lab/process.js'
import { folderWith, Repository } from '../../lab/repository.js'
import { scratchFolder } from '../../lab/scratch.js'

const read = (...path) => readFileSync(join(...path), 'utf8')

async function npm(args, cwd) {
  const flags = ['--offline', '--no-audit', '--no-fund', '--no-update-notifier']
  const result = await run('npm', [...args, ...flags], { cwd, timeoutMs: 600_000 })
  if (result.stderr.includes('ENOTCACHED')) throw new Error("npm's cache has gaps. Run: npm ci")
  return outputOf(result).trim()
}

/** The work tree as one commit, without what git ignores. */
function gitUrl() {
  const repository = Repository.with({})
  repository.git(`--work-tree=${resolve('.')}`, 'add', '--all')
  repository.git('commit', '--message=Release')
  return `git+file://${repository.folder}`
}

async function commandsWork(t, project) {
  const fairlead = join(project, 'node_modules/.bin/fairlead')
  const examples = join(project, 'node_modules/fairlead/examples')

  await t.test('check, with a configuration and HCL', async (t) => {
    const cwd = folderWith({
      'cluster.yaml': read(examples, 'kops/equal-names/bad.yaml'),
      'main.tf': read(examples, 'lb/hairpin/bad.tf'),
      'fairlead.yaml': 'rules: { lb/hairpin: error }',
    })
    const { status, stdout } = await run(fairlead, ['check'], { cwd })
    t.same([status, stdout.match(/(?<=^error +)\S+/gm)], [1, ['kops/equal-names', 'lb/hairpin']])
  })

  await t.test('webhook', async (t) => {
    const cwd = scratchFolder()
    const webhook = start(fairlead, ['webhook', '--port=0', '--metrics-port=0'], { cwd })
    t.teardown(() => webhook.stop('SIGKILL'))
    const [, url] = await webhook.waitFor(/"metricsUrl":"([^"]+)"/)
    t.equal((await fetch(new URL('/readyz', url))).status, 200)
    t.has(await webhook.stop(), { status: 0 })
  })

  await t.test('dns plan', async (t) => {
    const aws = await startAws()
    t.teardown(() => aws.close())
    const args = ['dns', 'plan', '--cluster=prod.example.com', '--no-kubernetes']
    const result = await run(fairlead, args, { cwd: project, env: aws.env })
    t.match(result, { status: 1, stdout: 'dns/zone-unclear' })
  })
}

t.test('installed outside the checkout', async (t) => {
  const packed = scratchFolder()
  const tarball = join(packed, await npm(['pack', '--silent', `--pack-destination=${packed}`], '.'))
  const shrinkwrap = outputOf(await run('tar', ['-xzOf', tarball, 'package/npm-shrinkwrap.json']))

  await t.test('the shrinkwrap names no registry and no development tool', async (t) => {
    t.notMatch(shrinkwrap, /"resolved"|node_modules\/typescript"/)
    t.match(shrinkwrap, '"node_modules/fastify"')
  })

  // With these versions as the project's lock, npm has nothing to ask a registry.
  const project = folderWith({ 'package.json': '{}', 'package-lock.json': shrinkwrap })

  await t.test('from the tarball', async (t) => {
    await npm(['install', tarball], project)
    await commandsWork(t, project)
  })

  await t.test('from a git URL', async (t) => {
    rmSync(join(project, 'node_modules/fairlead'), { recursive: true })
    await npm(['install', `fairlead@${gitUrl()}`], project)
    await commandsWork(t, project)
  })
})
