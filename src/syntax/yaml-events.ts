import * as yaml from 'js-yaml'
import { LIMITS, tooManyValues } from './limits.js'

export interface Parsed {
  /** The text that the events' offsets refer to. */
  text: string
  events: yaml.Event[]
  /** The same spot in the text as it was given. */
  original(offset: number): number
}

/** Each repair parses the document again, so this bounds the characters read in all. */
const REPAIR_BUDGET = 16_000_000

/**
 * kubectl accepts a closing bracket, or a line of a quoted string, that is indented less than YAML
 * allows. js-yaml does not, so such lines are indented one at a time until it parses.
 */
export function parseLeniently(given: string): Parsed {
  refuseTooManyValues(given)
  const inserted: { at: number; count: number }[] = []
  const original = (offset: number): number =>
    inserted.reduceRight(
      (spot, { at, count }) => (spot > at ? Math.max(spot - count, at) : spot),
      offset,
    )
  let text = given
  let firstFault: unknown
  for (let spent = 0; spent < REPAIR_BUDGET; spent += Math.max(text.length, 16_000)) {
    try {
      return { text, events: yaml.parseEvents(text, { maxDepth: LIMITS.depth }), original }
    } catch (error) {
      // An unclosed quote looks the same at first, and is best reported where that was.
      firstFault ??= error
      if (!(error instanceof yaml.YAMLException) || error.reason !== 'deficient indentation') break
      const position = error.mark?.position ?? text.length
      if (position >= text.length) break
      const at = text.lastIndexOf('\n', position) + 1
      const above = text.slice(0, at).trimEnd()
      const count = above.slice(above.lastIndexOf('\n') + 1).search(/[^ -]|$/) + 1
      const indent = text.slice(at, position).search(/[^ ]|$/)
      inserted.push({ at, count: Math.max(count - indent, 1) })
      text = text.slice(0, at) + ' '.repeat(Math.max(count - indent, 1)) + text.slice(at)
    }
  }
  throw firstFault
}

/** An estimate made before parsing, since the parser's events are what fills the memory. */
function refuseTooManyValues(text: string): void {
  if (text.length <= LIMITS.yamlValues) return
  const separator = /[\n,[{]|- /g
  for (let count = 0; separator.test(text); count += 1) {
    if (count < LIMITS.yamlValues) continue
    yaml.YAMLException.throwAt('', 0, tooManyValues(LIMITS.yamlValues))
  }
}
