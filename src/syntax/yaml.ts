import * as yaml from 'js-yaml'
import { Unreadable, type Document, type Source } from '../engine/platform.js'
import type { Path } from '../engine/types.js'

const { DOCUMENT, MAPPING, POP, SCALAR, SEQUENCE } = yaml.EVENT_ID

/** What kubectl reads: merge keys, and `yes` and `on` as booleans, but no dates. */
const SCHEMA = yaml.CORE_SCHEMA.withTags(yaml.mergeTag, yaml.boolYaml11Tag)

/** Each document of a YAML stream, or the fault that stands in its place. */
export function parseYaml(source: Source): (Document | Unreadable)[] {
  try {
    const events = yaml.parseEvents(source.text, {})
    const values = yaml.constructFromEvents(events, {
      source: source.text,
      schema: SCHEMA,
      json: true,
    })
    const ends = findEnds(events)
    const roots = events.flatMap((event, index) => (event.type === DOCUMENT ? [index + 1] : []))
    return roots.map((root, index) => documentOf(source, events, ends, root, values[index]))
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error
    return [new Unreadable(error.reason, source.place(error.mark?.position ?? 0))]
  }
}

/** For each event, the index that follows its whole node. */
function findEnds(events: readonly yaml.Event[]): Int32Array {
  const ends = new Int32Array(events.length)
  const open: number[] = []
  events.forEach(({ type }, index) => {
    ends[index] = index + 1
    if (type === POP) ends[open.pop() ?? 0] = index + 1
    else if (type === DOCUMENT || type === MAPPING || type === SEQUENCE) open.push(index)
  })
  return ends
}

function documentOf(
  source: Source,
  events: readonly yaml.Event[],
  ends: Int32Array,
  root: number,
  value: unknown,
): Document {
  const next = (index: number): number => ends[index] ?? events.length

  function offsetOf(index: number): number {
    const event = events[index]
    if (event?.type === SCALAR) return event.valueStart
    return event && 'start' in event ? event.start : -1
  }

  /** The child's node, and the node to point at: a mapping's entry is shown by its key. */
  function child(parent: number, step: string | number): [number, number] | undefined {
    const { type } = events[parent] ?? {}
    let found: [number, number] | undefined
    for (let at = parent + 1, count = 0; at < next(parent) - 1; at = next(at), count += 1) {
      const event = events[at]
      if (type === SEQUENCE && count === step) return [at, at]
      if (type !== MAPPING || count % 2 === 1 || event?.type !== SCALAR) continue
      if (yaml.getScalarValue(source.text, event) === step) found = [next(at), at]
    }
    return found
  }

  function find(path: Path): { scalar?: yaml.ScalarEvent; offset: number } {
    let [node, offset] = [root, Math.max(offsetOf(root), 0)]
    for (const step of path) {
      const found = child(node, step)
      if (!found) return { offset }
      node = found[0]
      offset = Math.max(offsetOf(found[1]), offset)
    }
    const event = events[node]
    return { scalar: event?.type === SCALAR ? event : undefined, offset }
  }

  return {
    origin: source.origin,
    value,
    place: (path) => source.place(find(path).offset, path),
    spelling(path) {
      const { scalar } = find(path)
      return scalar && yaml.getScalarValue(source.text, scalar)
    },
    placeInside(path, { line, column }) {
      const { scalar, offset } = find(path)
      // Only a literal block keeps its lines as they stand in the file.
      if (scalar?.style !== yaml.SCALAR_STYLE.LITERAL_BLOCK) return source.place(offset, path)
      const start = source.place(scalar.valueStart, path)
      const position = {
        line: (start.position?.line ?? 1) + line - 1,
        column: scalar.indent + column,
      }
      return { ...start, position }
    },
  }
}
