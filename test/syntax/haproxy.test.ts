import t from 'tap'
import { parseHaproxy } from '../../src/syntax/haproxy.js'
import { sourceOf } from '../../src/syntax/source.js'

const lineOf = ({ name, args, conditional }) => (conditional ? '?' : '') + [name, ...args].join('|')

const parse = (text) =>
  parseHaproxy(sourceOf('f', text))
    .map((section) => `${lineOf(section)}{${section.block.map(lineOf).join(' ')}}`)
    .join(' ')

t.test('haproxy syntax', async (t) => {
  t.equal(parse('global\r\n\tdaemon\nlisten a\nbind :1'), 'global{daemon} listen|a{bind|:1}')
  t.equal(parse('defaults # x\n mode tcp# y'), 'defaults{mode|tcp}', 'a comment needs no space')
  t.equal(parse('defaults\n a "b #c"d \'e\\\''), 'defaults{a|b #cd|e\\}')
  t.equal(parse('defaults\n a b\\ c'), 'defaults{a|b\\ c}')
  t.equal(parse('defaults\n log-format %{+Q}o{%hr}'), 'defaults{log-format|%{+Q}o{%hr}}')
  t.equal(parse('defaults\n.if x\n a\n.endif\n b'), 'defaults{?a b}')
})

t.test('a haproxy quote ends with its line', async (t) => {
  t.throws(() => parse('defaults\n a "b\n c"'), {
    message: 'this quote is never closed',
    at: { position: { line: 2, column: 4 } },
  })
})
