import fc from 'fast-check'
import * as jsonc from 'jsonc-parser'
import t from 'tap'
import { jsonDocuments } from '../../src/syntax/json.js'
import { sourceOf } from '../../src/syntax/source.js'

const parse = (...lines) => [...jsonDocuments(sourceOf('f', lines.join('\n')))]
const spot = ({ position }) => `${position.line}:${position.column}`

function* pathsIn(value, path = []) {
  yield path
  if (typeof value !== 'object' || value === null) return
  const steps = Array.isArray(value) ? value.keys() : Object.keys(value)
  for (const step of steps) yield* pathsIn(value[step], [...path, step])
}

t.test('JSON', async (t) => {
  t.test('with comments and trailing commas', async (t) => {
    const [document] = parse('// a "note" {', '{ "a": /* ] */ [1.30, "//",],', '  "b": 1, }')
    t.same(document.value, { a: [1.3, '//'], b: 1 })
    t.same(
      [['a', 1], ['b'], ['a', 5]].map((path) => spot(document.place(path))),
      ['2:23', '3:3', '2:3'],
    )
    t.equal(document.spelling(['a', 0]), '1.30')
  })

  t.test('the last of two equal keys counts, however it is spelt', async (t) => {
    const [document] = parse('{"a": 1,', '"\\u0061": 2}')
    t.same([document.value, spot(document.place(['a']))], [{ a: 2 }, '2:1'])
  })

  t.test('several values in a row, up to a fault', async (t) => {
    const [first, second, fault, ...rest] = parse('{"a": 1}', '{"a": 2}', '{"a" 3}', '{"a": 4}')
    t.same([first.value, second.value, rest], [{ a: 1 }, { a: 2 }, []])
    t.same([spot(second.place(['a'])), spot(fault.at)], ['2:2', '3:6'])
  })

  t.test('wrong closing brackets cannot hide how deep it is', async (t) => {
    t.match(parse('[[}'.repeat(50_000)), [{ message: /deeper|broken/ }])
  })

  t.test("every place agrees with jsonc-parser's tree", async (t) => {
    const property = fc.property(
      fc.jsonValue({ stringUnit: 'binary-ascii' }),
      fc.nat(2),
      (value, indent) => {
        const source = sourceOf('f', JSON.stringify([value], undefined, indent))
        const [document] = jsonDocuments(source)
        const root = jsonc.parseTree(source.text)
        return [...pathsIn([value])].every((path) => {
          const node = jsonc.findNodeAtLocation(root, path)
          const { offset } = node.parent?.type === 'property' ? node.parent : node
          return spot(document.place(path)) === spot(source.place(offset))
        })
      },
    )
    t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 500 }))
  })
})
