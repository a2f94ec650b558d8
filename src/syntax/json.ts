import * as jsonc from 'jsonc-parser'
import { Unreadable, type Document, type Source } from '../engine/platform.js'
import type { Path } from '../engine/types.js'

/** JSON as people keep it: comments and trailing commas are allowed. */
export function parseJson(source: Source): (Document | Unreadable)[] {
  const errors: jsonc.ParseError[] = []
  const root = jsonc.parseTree(source.text, errors, { allowTrailingComma: true })
  const [error] = errors
  if (error) {
    return [new Unreadable(jsonc.printParseErrorCode(error.error), source.place(error.offset))]
  }
  if (!root) return []

  const place = (path: Path) => {
    let node = root
    for (const step of path) {
      const child = jsonc.findNodeAtLocation(node, [step])
      if (!child) break
      node = child
    }
    return source.place((node.parent?.type === 'property' ? node.parent : node).offset, path)
  }
  const spelling = (path: Path) => {
    const node = jsonc.findNodeAtLocation(root, [...path])
    return node && source.text.slice(node.offset, node.offset + node.length)
  }
  const value: unknown = jsonc.getNodeValue(root)
  return [{ origin: source.origin, value, place, placeInside: place, spelling }]
}
