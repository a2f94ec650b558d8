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

const SHALLOW = 'deficient indentation'

/** Puts `text` in the place of `replaced` characters. */
interface Repair {
  at: number
  replaced: number
  text: string
}

/** kubectl accepts a few things that YAML and js-yaml do not. They are mended one at a time. */
export function parseLeniently(given: string): Parsed {
  refuseTooManyValues(given)
  const repairs: Repair[] = []
  const original = (offset: number): number =>
    repairs.reduceRight(
      (spot, { at, replaced, text }) =>
        spot > at ? Math.max(spot - text.length + replaced, at) : spot,
      offset,
    )
  let text = given
  let firstFault: Error | undefined
  for (let spent = 0; spent < REPAIR_BUDGET; spent += Math.max(text.length, 16_000)) {
    try {
      return { text, events: yaml.parseEvents(text, { maxDepth: LIMITS.depth }), original }
    } catch (error) {
      if (!(error instanceof yaml.YAMLException) || !error.mark) throw error
      const repair = repairAt(text, error.mark.position, error.reason)
      error.mark.position = original(error.mark.position)
      // An unclosed quote looks like shallow indentation at first, and is best reported there.
      if (!repair || error.reason === SHALLOW) firstFault ??= error
      if (!repair) break
      repairs.push(repair)
      text = text.slice(0, repair.at) + repair.text + text.slice(repair.at + repair.replaced)
    }
  }
  throw firstFault ?? new yaml.YAMLException('it strays from YAML in too many places')
}

function repairAt(text: string, at: number, reason: string): Repair | undefined {
  if (at >= text.length) return undefined
  if (reason === SHALLOW) return indentation(text, at)
  const around = text.slice(at - 1, at + 2)
  // A comment with no space before it, \' in double quotes, and the last word of [cat, -].
  if (/^["'\]}|>+-]#/.test(around)) return { at, replaced: 0, text: ' ' }
  if (around.startsWith("\\'")) return { at, replaced: 1, text: 'x27' }
  if (/^[\s[,]-[,\]}]/.test(around)) return { at, replaced: 1, text: "'-'" }
  return undefined
}

/** For a closing bracket, or a line of a quoted string, that is indented too little. */
function indentation(text: string, position: number): Repair {
  const at = text.lastIndexOf('\n', position) + 1
  const above = text.slice(0, at).trimEnd()
  const needed = above.slice(above.lastIndexOf('\n') + 1).search(/[^ -]|$/) + 1
  const indent = text.slice(at, position).search(/[^ ]|$/)
  return { at, replaced: 0, text: ' '.repeat(Math.max(needed - indent, 1)) }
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
