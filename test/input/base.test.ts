import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { equalNamesSpec, flaggedSpec, kopsSpec } from '../../lab/kops-spec.js'
import { folderWith, Repository, writeFiles } from '../../lab/repository.js'
import { check } from '../cli/check/run.js'

const OLD = equalNamesSpec('old.example.com')
const [PROD, SWITCHED] = [kopsSpec('prod.example.com'), flaggedSpec('prod.example.com')]
const switched = (file) => `new kops/unsafe-switch ${file}:10`
const existing = (file, line = 17) => `existing kops/equal-names ${file}:${line}`

/** Deleting this balancer is an error, which shows whether a file counts as deleted. */
const BALANCER = `
resource "aws_lb" "api" {
  load_balancer_type = "network"
  security_groups    = ["sg-1"]
  tags               = { KubernetesCluster = "prod.example.com", Name = "api.prod.example.com" }
}
resource "aws_lb_listener" "api" {
  load_balancer_arn = aws_lb.api.arn
  port              = 6443
  protocol          = "TCP"
}
`

const against = ({ folder }, ref, ...paths) => check(folder, ['--base', ref, ...paths])

t.test('--base REF', async (t) => {
  t.test('only what is new fails, and git is left as it was', async (t) => {
    const repository = Repository.with({ 'old.yaml': OLD, 'prod.yaml': PROD })
    writeFiles(repository.folder, { 'old.yaml': `# moved down\n${OLD}` })
    t.match(await against(repository, 'HEAD'), { status: 0, found: [existing('old.yaml', 18)] })

    writeFiles(repository.folder, {
      'prod.yaml': SWITCHED,
      'copy.yaml': equalNamesSpec('c.example.com'),
    })
    const index = () => readFileSync(join(repository.folder, '.git/index'))
    const before = index()
    const { status, found } = await against(repository, 'HEAD')
    t.same(found, [
      'new kops/equal-names copy.yaml:17',
      existing('old.yaml', 18),
      switched('prod.yaml'),
    ])
    t.equal(status, 1)
    t.same(index(), before)
  })

  t.test('a moved file keeps its past', async (t) => {
    const repository = Repository.with({ 'a/old.yaml': OLD, 'a/prod.yaml': PROD })
    const moved = {
      'a/old.yaml': null,
      'a/prod.yaml': null,
      'b/é "1".yaml': OLD,
      'b/two.yaml': SWITCHED,
    }
    const wanted = [switched('b/two.yaml'), existing('b/é "1".yaml')]
    writeFiles(repository.folder, moved)
    t.same((await against(repository, 'HEAD')).found, wanted, 'before git knows of the move')
    repository.commit()
    t.same((await against(repository, 'HEAD~1', 'b')).found, wanted, 'from outside the paths')
    const below = await check(join(repository.folder, 'b'), ['--base', 'HEAD~1', 'two.yaml'])
    t.same(below.found, [switched('two.yaml')], 'and from a folder below the root')
  })

  t.test('a deleted file is a change, shown in its earlier version', async (t) => {
    const repository = Repository.with({ 'prod/lb.tf': BALANCER, 'old.yaml': OLD })
    repository.commit({ 'prod/lb.tf': null, 'old.yaml': null })
    for (const path of ['.', 'prod/lb.tf']) {
      const { found, report } = await against(repository, 'HEAD~1', path)
      t.same([found, report.findings[0].earlier], [['new lb/replaced prod/lb.tf:2'], true], path)
    }
    t.match(await against(repository, 'HEAD~1', 'never'), {
      status: 2,
      stderr: /Cannot read never/,
    })
  })

  t.test('a file that is ignored, excluded, moved away or garbled was not deleted', async (t) => {
    const changes = [
      [{ '.gitignore': '*.tf' }, []],
      [{ 'fairlead.yaml': 'exclude: [prod/lb.tf]' }, []],
      [{ 'prod/lb.tf': null, 'elsewhere/lb.tf': BALANCER }, []],
      [{ 'prod/lb.tf': '\0' }, ['new input/unreadable prod/lb.tf:1']],
    ]
    for (const [change, found] of changes) {
      const repository = Repository.with({ 'prod/lb.tf': BALANCER, 'prod/c.yaml': PROD })
      repository.commit(change)
      t.same((await against(repository, 'HEAD~1', 'prod')).found, found, Object.keys(change)[0])
    }
  })

  t.test('a linked file has the past of what it led to', async (t) => {
    const repository = Repository.with({ 'shared/prod': PROD, 'live/README': '' })
    symlinkSync('../shared/prod', join(repository.folder, 'live/prod.yaml'))
    repository.commit()
    writeFiles(repository.folder, { 'shared/prod': SWITCHED })
    t.same((await against(repository, 'HEAD', 'live')).found, [switched('live/prod.yaml')])
  })

  t.test('a submodule has the past that the revision names', async (t) => {
    const inner = Repository.with({ 'old.yaml': OLD, 'prod.yaml': PROD })
    const outer = Repository.with({ 'a.yaml': kopsSpec('a.example.com') })
    outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.folder, 'sub')
    outer.commit()
    writeFiles(outer.folder, { 'sub/prod.yaml': SWITCHED })
    for (const paths of [[], ['sub', 'a.yaml']]) {
      const { found } = await against(outer, 'HEAD', ...paths)
      t.same(found, [existing('sub/old.yaml'), switched('sub/prod.yaml')])
    }

    outer.git('update-index', '--cacheinfo', `160000,${inner.commit()},sub`)
    outer.git('commit', '--message=Move on')
    t.match(await against(outer, 'HEAD'), { stderr: /sub lacks .* git fetch origin \w{40}/ })
  })

  t.test("a git hook's variables do not move the repository's root", async (t) => {
    const { folder } = Repository.with({ 'clusters/old.yaml': OLD })
    const env = { GIT_DIR: join(folder, '.git') }
    const { found } = await check(folder, ['clusters', '--base', 'HEAD'], { env })
    t.same(found, [existing('clusters/old.yaml')])
  })

  t.test('what landed on the ref since the branch left it is not undone', async (t) => {
    const repository = Repository.with({ 'old.yaml': OLD })
    repository.git('branch', 'topic')
    repository.commit({ 'old.yaml': kopsSpec('old.example.com') })
    repository.git('switch', 'topic')
    repository.commit()
    t.same((await against(repository, 'main')).found, [existing('old.yaml')])
    t.match(await against(repository, 'main^{tree}'), { status: 1 }, 'unless its tree is asked for')
  })

  t.test('the base has its own configuration, and --kops-version is not its version', async (t) => {
    const at = (version) => `clusters: { prod.example.com: { kopsVersion: "${version}" } }`
    const repository = Repository.with({ 'prod.yaml': PROD, 'fairlead.yaml': at('1.28') })
    const upgrade = { found: [/^new kops\/nlb-upgrade/] }
    t.match(await against(repository, 'HEAD', '--kops-version', '1.30'), upgrade)
    writeFiles(repository.folder, { 'fairlead.yaml': at('1.30') })
    t.match(await against(repository, 'HEAD'), upgrade)

    repository.commit({ 'fairlead.yaml': 'mistake: true' })
    writeFiles(repository.folder, { 'fairlead.yaml': at('1.30') })
    t.match(await against(repository, 'HEAD'), {
      status: 0,
      stderr: /base's fairlead.yaml is not valid/,
    })
  })

  t.test('a shallow clone is told what to run, and that works', async (t) => {
    const origin = Repository.with({ 'old.yaml': OLD })
    const first = origin.git('rev-parse', 'HEAD')
    origin.git('switch', '--create', 'topic')
    origin.commit({ 'notes.txt': '' })
    for (const ref of [
      'origin/main',
      'refs/remotes/origin/main',
      'main',
      first.slice(0, 8),
      'HEAD~1',
      first,
    ]) {
      const clone = origin.shallowClone()
      const { status, stderr } = await against(clone, ref)
      t.same([status, /clone is shallow/.test(stderr)], [2, true], stderr)
      clone.git(.../^ {2}git (.*)/m.exec(stderr)[1].split(' '))
      t.strictSame((await against(clone, ref)).found, [existing('old.yaml')])
    }

    origin.commit()
    const clone = origin.shallowClone()
    clone.git('fetch', '--depth=1', 'origin', 'main')
    t.match(await against(clone, 'FETCH_HEAD'), {
      status: 0,
      stderr: /too shallow.*git fetch --unshallow/,
    })
  })

  t.test('before the first commit, everything is new', async (t) => {
    const repository = new Repository()
    repository.git('init')
    writeFiles(repository.folder, { 'old.yaml': OLD })
    t.same((await against(repository, 'HEAD')).found, ['new kops/equal-names old.yaml:17'])
  })

  t.test('a base that cannot be had stops the run', async (t) => {
    const repository = Repository.with({ 'prod.yaml': PROD, 'release/x': '' })
    repository.git('branch', 'release')
    const refusals = [
      [repository, ['mian'], /neither a path nor a git revision. Did you mean main\?/],
      [repository, ['release'], /both a path and a git revision. Write .\/release or release\^0/],
      [repository, ['main...HEAD'], /no range, such as main\./],
      [repository, ['./rendered'], /revision\. Check the path/],
      [repository, ['x;y'], /Check it with git log/],
      [repository, [''], /--base is empty/],
      [repository, ['HEAD', '-'], /Standard input has no earlier version/],
      [{ folder: folderWith({ 'prod.yaml': PROD }) }, ['main'], /not a git repository/],
    ]
    for (const [where, args, stderr] of refusals) {
      t.match(await against(where, ...args), { status: 2, stderr })
    }
  })
})

t.test('--base PATH', async (t) => {
  // Only their paths tell these twins apart.
  const twins = (root, b) => ({ [`${root}/a/c.yaml`]: SWITCHED, [`${root}/b/c.yaml`]: b })
  const folder = folderWith({
    ...twins('new', SWITCHED),
    ...twins('old', PROD),
    ...twins('copy/new', PROD),
  })

  for (const args of [
    ['old', 'new'],
    ['old/', './new/a', 'new/b'],
    ['copy', 'new'],
    ['old/b/c.yaml', 'new/b/c.yaml'],
    ['old/b', 'new/b/c.yaml'],
    ['-', 'new/b/c.yaml'],
  ]) {
    t.test(args.join(' '), async (t) => {
      const { found } = await check(folder, ['--base', ...args], { input: PROD })
      t.same(found, [switched('new/b/c.yaml')])
    })
  }

  t.test('a base under the checked folder is no part of today', async (t) => {
    const folder = folderWith({ 'c.yaml': SWITCHED, 'before/c.yaml': PROD, 'before/old.yaml': OLD })
    t.same((await against({ folder }, 'before')).found, [switched('c.yaml')])
  })

  t.test('an empty base is said to be so, since a failed rendering looks the same', async (t) => {
    const piped = (...flags) => check(folder, ['--base', '-', ...flags, 'new'], { input: '' })
    t.match(await piped(), { status: 2, stderr: /the command before the pipe failed/ })
    t.match((await piped('--allow-empty')).stderr, /base holds nothing .* no change is judged/)
  })
})
