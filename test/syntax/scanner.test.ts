// Properties of the lexers that we wrote ourselves.
import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { Unreadable } from '../../src/engine/platform.js'
import { parseHaproxy } from '../../src/syntax/haproxy.js'
import { parseBlocks } from '../../src/syntax/nginx.js'
import { sourceOf } from '../../src/syntax/source.js'

const PARSERS = {
  haproxy: parseHaproxy,
  nginx: (source) => parseBlocks(source, 'nginx'),
  keepalived: (source) => parseBlocks(source, 'keepalived'),
}

const piece = fc.oneof(
  fc.constantFrom(
    ...' \n\r\t\0;{}#!"\'\\$%<',
    ...['{{', '}}', '{%', '%}', '<%', '%>', '${', '%{', '{#', '#}', ' if ', ' for ', ' end '],
    ...['{{ a }}', '{% if a %}', '{% endif %}', '{{ range a }}', '[[', ']]', '--', 'a;', 'a {}'],
    ...['defaults\n', '.if\n', '.endif\n', 'a_by_lua_block {'],
  ),
  fc.string({ maxLength: 3, unit: 'binary' }),
)
const textOf = (maxLength) => fc.array(piece, { maxLength, size: 'max' }).map((all) => all.join(''))

const MOST_LOOKS_A_CHARACTER = 100

/** Counts the characters that are looked at, which stands for time without needing a clock. */
class Metered extends String {
  looks = 0

  #look(count, result) {
    this.looks += Math.max(count, 1)
    // This is also what ends a lexer that hangs.
    assert.ok(this.looks <= MOST_LOOKS_A_CHARACTER * (this.length + 1), 'the work is not linear')
    return result
  }

  charAt = (at) => this.#look(1, super.charAt(at))
  startsWith = (text, at) => this.#look(text.length, super.startsWith(text, at))
  slice = (from, to) => this.#look(to - from, super.slice(from, to))
  indexOf = (text, from = 0) => {
    const found = super.indexOf(text, from)
    return this.#look((found < 0 ? this.length : found) - from, found)
  }
}

function parseMetered(parse, text) {
  const metered = new Metered(text)
  try {
    parse(sourceOf('f', metered))
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error
    assert.ok(error.at.position.line <= text.split('\n').length, 'the fault lies in the text')
  }
  assert.ok(metered.looks > 0, 'the meter was read')
}

for (const [name, parse] of Object.entries(PARSERS)) {
  const holds = (t, texts, numRuns) => {
    const property = fc.property(texts, (text) => parseMetered(parse, text))
    t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns }))
  }

  t.test(`the ${name} lexer`, async (t) => {
    t.test('ends on any text, with a result or a placed fault', async (t) => {
      holds(t, textOf(30), 2000)
    })

    t.test('does linear work on any text that repeats', async (t) => {
      const parts = fc.tuple(textOf(3), textOf(4), textOf(3))
      holds(
        t,
        parts.map(([head, body, tail]) => head + body.repeat(500) + tail),
        200,
      )
    })
  })
}
