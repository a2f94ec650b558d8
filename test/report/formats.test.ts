import { load } from 'js-yaml'
import { marked } from 'marked'
import { SaxesParser } from 'saxes'
import t from 'tap'
import { FORMAT_NAMES } from '../../src/report/formats.js'
import { policyReport } from '../../src/report/policy-report.js'
import { at, finding, HOSTILE, HOSTILE_REPORT, MIXED, render } from './reports.js'

/** Every element of an XML document. The parser throws at anything that is not well formed. */
function elementsOf(xml) {
  const elements = []
  const parser = new SaxesParser()
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes }))
  parser.write(xml).close()
  return elements
}

t.test('text from a file stays text', async (t) => {
  for (const format of FORMAT_NAMES) {
    t.test(`${format} holds no control character and no log command`, async (t) => {
      const output = await render(format, HOSTILE_REPORT)
      t.match(output, 'boo')
      t.notMatch(output.replaceAll('\n', ''), /[\p{Cc}\p{Cs}\u202e\u2028\uffff]/u)
      t.notMatch(output, /##(vso)?\[/)
      t.equal(output.match(/^\s*::/gm)?.length ?? 0, format === 'github' ? 1 : 0)
    })
  }

  t.test('JSON still gives the exact value', async (t) => {
    t.equal(JSON.parse(await render('json', HOSTILE_REPORT)).findings[0].message, HOSTILE)
  })

  t.test("a file's name adds no property to an annotation", async (t) => {
    const [, properties] = /^::error (.*?)::/.exec(await render('github', HOSTILE_REPORT))
    t.same(
      properties.split(',').map((pair) => pair.split('=')[0]),
      ['file', 'line', 'col', 'title'],
    )
    t.match(properties, '%250A')
  })

  t.test('XML gains no element', async (t) => {
    const tags = elementsOf(await render('junit', HOSTILE_REPORT)).map(({ tag }) => tag)
    t.same(tags, [
      'testsuites',
      'testsuite',
      'testcase',
      'failure',
      'testcase',
      'skipped',
      'system-out',
    ])
  })

  t.test('Markdown shows it only as code', async (t) => {
    const html = marked.parse(
      await render('markdown', { ...HOSTILE_REPORT, preface: () => HOSTILE }),
    )
    t.notMatch(html.replace(/<code[^>]*>[^<]*<\/code>/g, ''), /boo|evil|img|@team/)
  })

  t.test('SARIF gains no link, and its URIs are valid', async (t) => {
    const [result] = JSON.parse(await render('sarif', HOSTILE_REPORT)).runs[0].results
    t.match(result.message.text, '\\[link\\](')
    t.match(result.locations[0].physicalLocation.artifactLocation.uri, /^[\w%./!~*'()-]+$/)
  })
})

t.test('json', async (t) => {
  const report = JSON.parse(await render('json', { ...MIXED, fields: { steps: [] } }))
  t.same(Object.keys(report), ['version', 'findings', 'summary', 'strips', 'steps'])
  t.same(Object.entries(report.findings[0]).slice(0, 8), [
    ['rule', 'kops/equal-names'],
    ['severity', 'error'],
    ['message', 'The names are equal.'],
    ['remedy', 'Rename one.'],
    ['file', 'a.yaml'],
    ['line', 3],
    ['column', 3],
    ['status', 'new'],
  ])
  t.strictSame([report.findings[1].earlier, report.findings[2].line], [true, null])
  t.same(report.summary, {
    errors: 1,
    warnings: 1,
    notes: 1,
    existing: 1,
    waived: 1,
    files: MIXED.files,
  })
})

t.test('github annotates new findings, and never a line of the earlier version', async (t) => {
  const text = 'title=kops/equal-names::The names are equal.%0AFix: Rename one.'
  t.same((await render('github', MIXED)).split('\n').slice(0, 4), [
    `::error file=a.yaml,line=3,col=3,${text}`,
    `::warning file=gone.yaml,${text}`,
    `::notice ${text}`,
    'The webhook would strip api.internal.a from dns.alpha.kubernetes.io/internal on Pod/kube-system/kube-apiserver. (pod.yaml:7:3)',
  ])
})

t.test('gitlab keeps existing findings, and drops waived ones', async (t) => {
  const issues = JSON.parse(await render('gitlab', MIXED))
  t.same(
    issues.map(({ severity }) => severity),
    ['critical', 'major', 'info', 'critical'],
  )
  t.same(issues[0].location, { path: 'a.yaml', lines: { begin: 3 } })
})

t.test('a fingerprint survives a move and a rewording, and tells twins apart', async (t) => {
  async function prints(...findings) {
    const { results } = JSON.parse(await render('sarif', { findings })).runs[0]
    return results.map(({ partialFingerprints }) => partialFingerprints['fairlead/v1'])
  }
  const moved = finding({ at: at('b/c.yaml', 40), message: 'Other words.', severity: 'warning' })
  t.same(await prints(moved), await prints(finding()))
  t.equal(new Set(await prints(finding(), moved, finding({ key: 'other' }))).size, 3)
})

t.test('junit fails exactly what fails the run', async (t) => {
  const [, suite] = elementsOf(await render('junit', { ...MIXED, failOn: 'warning' }))
  t.same(suite, {
    tag: 'testsuite',
    name: 'fairlead',
    tests: 5,
    failures: 2,
    errors: 0,
    skipped: 3,
  })
  t.match(elementsOf(await render('junit', { findings: [] }))[1], { tests: /^1$/, failures: /^0$/ })
})

t.test('markdown folds away what is not urgent', async (t) => {
  const [open, notes, older] = (await render('markdown', MIXED)).split('<details>')
  t.match(
    open,
    /\*\*error\*\* `kops\/equal-names` at `a.yaml:3:3`[^]*\*\*warning\*\*[^]*would strip/,
  )
  t.match(notes, '<summary>1 note</summary>')
  t.match(older, '- waived error `kops/equal-names` at `a.yaml:3:3`: `clients are moving`')
})

t.test('a policy report', async (t) => {
  t.test('counts its results', async (t) => {
    const { kind, summary, results } = load(await render('openreports', MIXED))
    t.same([kind, summary], ['Report', { pass: 1, fail: 2, warn: 2, error: 0, skip: 1 }])
    t.match(results.at(-1).message, 'would strip api.internal.a')
  })

  t.test('keeps the gravest under a cap, and still counts all', async (t) => {
    const options = { name: 'n', limit: 2 }
    const { summary, results } = policyReport('policyreport', MIXED.findings.toReversed(), options)
    t.same([results.map(({ result }) => result), summary.warn], [['fail', 'fail'], 2])
  })
})
