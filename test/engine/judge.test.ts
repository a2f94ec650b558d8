import t from 'tap'
import { judge } from '../../src/engine/judge.js'

const at = (origin) => ({ origin, path: [] })
const thing = (id, origin, problems = []) => ({ kind: 'thing', id, at: at(origin), problems })
const unread = (origin) => ({ kind: 'unread-input', id: origin, at: at(origin) })

const state = {
  id: 'test/state',
  judges: 'thing',
  remedy: 'Mend it.',
  check: ({ at, problems }) => problems.map(([severity, key]) => ({ severity, key, at })),
}

const change = {
  id: 'test/change',
  judges: 'thing',
  checkChange: (before, after) => [
    { severity: 'error', at: before.at, message: `${before.at.origin} > ${after?.at.origin}` },
  ],
}

const run = (rule, before, after) =>
  judge([rule], { subjects: after }, { subjects: before }).findings
const pairs = (before, after) => run(change, before, after).map(({ message }) => message)

t.test('judge', async (t) => {
  t.test(
    'a finding existed if its subject had it, with that key, at least as severe',
    async (t) => {
      const old = thing('x', 'old', [
        ['error', 'a'],
        ['warning', 'b'],
      ])
      const now = thing('x', 'moved', [
        ['warning', 'a'],
        ['error', 'b'],
        ['note', 'c'],
      ])
      t.same(
        run(state, [old], [now]).map(({ status }) => status),
        ['existing', 'new', 'new'],
      )
    },
  )

  t.test('subjects with one id pair by file, then by folder', async (t) => {
    const before = ['a/1', 'b/1', 'c/1'].map((origin) => thing('x', origin))
    const after = ['b/2', 'a/1', 'd/9'].map((origin) => thing('x', origin))
    t.same(pairs(before, after), ['a/1 > a/1', 'b/1 > b/2', 'c/1 > d/9'])
  })

  t.test('an ambiguous move is neither a change nor a deletion', async (t) => {
    t.same(pairs([thing('x', 'a/1'), thing('x', 'b/1')], [thing('x', 'c/1')]), [])
  })

  t.test('a file that has become unreadable is never a deletion', async (t) => {
    t.same(pairs([thing('x', 'a')], []), ['a > undefined'])
    t.same(pairs([thing('x', 'a')], [unread('b')]), [])
    t.same(pairs([thing('x', 'a'), unread('b')], [unread('b')]), ['a > undefined'])
  })

  t.test('a rule that throws is reported, and the others still run', async (t) => {
    const error = new Error('bug')
    const broken = {
      id: 'test/broken',
      judges: 'thing',
      check() {
        throw error
      },
    }
    const { findings, failures } = judge([broken, state], {
      subjects: [thing('x', 'a', [['note']])],
    })
    t.same(failures, [{ rule: 'test/broken', subject: 'x', error }])
    t.match(findings, [{ rule: 'test/state', remedy: 'Mend it.', status: 'new' }])
  })
})
