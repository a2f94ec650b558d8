import t from 'tap'
import { Unreadable } from '../../src/engine/platform.js'
import { parseBlocks } from '../../src/syntax/nginx.js'
import { sourceOf } from '../../src/syntax/source.js'

const outline = (directives) =>
  directives
    .map(({ name, args, block, conditional, repeated }) => {
      const marks = `${conditional ? '?' : ''}${repeated ? '*' : ''}`
      return `${marks}${[name, ...args].join('|')}${block ? `{${outline(block)}}` : ''}`
    })
    .join(' ')

const parse = (text, dialect = 'nginx') => outline(parseBlocks(sourceOf('f', text), dialect))

function faultOf(text, dialect) {
  try {
    return parse(text, dialect)
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error
    return `${error.at.position.line}:${error.at.position.column} ${error.message}`
  }
}

t.test('nginx syntax', async (t) => {
  t.equal(parse('a 1;b{c\r\n 2 3;d{}}'), 'a|1 b{c|2|3 d{}}')
  t.equal(parse("a \"x;{ #\" 'y\\''; # b;"), "a|x;{ #|y\\'", 'quotes hide punctuation')
  t.equal(parse('a x#y z}w;'), 'a|x#y|z}w', 'a comment and a brace count only before a word')
  t.equal(parse('a ${b}c;'), 'a|${b}c')
  t.equal(parse('a {# note\n b; }'), 'a{b}')
  t.equal(parse('x_by_lua_block { f("}") -- don\'t }\n t = {} } a;'), 'x_by_lua_block a')
})

t.test('nginx templates', async (t) => {
  t.equal(parse('server {{ a | b("}") }}:1;'), 'server|${…}:1')
  t.equal(parse('u {\n{% for h in x -%}\ns {{ h }};\n{% endfor %}\nt;}'), 'u{*s|${…} t}')
  t.equal(parse('{{- if .A }}u { a; {{ if .B }}b;{{ else }}c;{{ end }} }{{ end }}'), '?u{a ?b ?c}')
  t.equal(parse('listen 1 <% if x %>ssl<% end %>;'), 'listen|1|${…}')
  t.equal(parse('%{ for a in b ~}\ns ${a};\n%{ endfor ~}'), '*s|${a}')
  t.equal(parse('{# a; #}\n{{ extra }}\nb;'), '${…} b')
})

t.test('keepalived syntax', async (t) => {
  const text =
    '! note\nvrrp_instance A\n{\n  state MASTER # x\n  ips { 10.0.0.1 }\n  script "a; b"\n}'
  t.equal(parse(text, 'keepalived'), 'vrrp_instance|A{state|MASTER ips{10.0.0.1} script|a; b}')
})

t.test('nginx faults are placed', async (t) => {
  t.equal(faultOf('a {\n b 1\n}'), '2:2 this directive does not end with a semicolon')
  t.equal(faultOf('a {\n b;'), '1:3 this block is never closed')
  t.equal(faultOf('a;\n}'), '2:1 this brace closes nothing')
  t.equal(faultOf('a "b;'), '1:3 this quote is never closed')
  t.equal(faultOf('a;{ }'), '1:3 this block has no name')
  t.equal(faultOf('a {{ b;'), '1:3 this template tag is never closed')
  t.equal(faultOf('a {'.repeat(5000)), '1:303 blocks are nested more than 100 deep')
})
