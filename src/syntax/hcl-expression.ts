import type { Node } from 'web-tree-sitter'
import { Unreadable, type Source } from '../engine/platform.js'
import type { Place } from '../engine/types.js'
import { LIMITS, TOO_DEEP } from './limits.js'
import { detach } from './source.js'

/** Plain data. An operator, or whatever else is computed from other values, is a `call`. */
export type Expression =
  | { is: 'literal'; value: string | number | boolean | null }
  | { is: 'template'; parts: Expression[] }
  | { is: 'list'; items: Member[] }
  | { is: 'object'; entries: Map<string, Member> }
  | { is: 'reference'; root: string; steps: Expression[] }
  | { is: 'call'; name: string; args: Expression[] }

export interface Member {
  at: Place
  value: Expression
}

export const UNKNOWN: Expression = { is: 'call', name: '', args: [] }

const literal = (value: string | number | boolean | null): Expression => ({ is: 'literal', value })

export function partsOf(node: Node | undefined): Node[] {
  return node?.namedChildren.filter(({ type }) => type !== 'comment') ?? []
}

/** Turns the grammar's nodes into expressions. */
export class ExpressionReader {
  #depth = 0

  constructor(readonly source: Source) {}

  textOf(node: Node): string {
    return detach(this.source.text.slice(node.startIndex, node.endIndex))
  }

  member(shown: Node, value: Expression): Member {
    return { at: this.source.place(shown.startIndex), value }
  }

  /** The grammar takes any depth, and the stack does not. */
  nested<T>(node: Node, read: () => T): T {
    if (this.#depth >= LIMITS.depth)
      throw new Unreadable(TOO_DEEP, this.source.place(node.startIndex))
    this.#depth += 1
    const result = read()
    this.#depth -= 1
    return result
  }

  read(node: Node | undefined): Expression {
    return node ? this.nested(node, () => this.#term(partsOf(node))) : UNKNOWN
  }

  /** A value, and the attributes and indexes that follow it. */
  #term([head, ...tail]: Node[]): Expression {
    if (!head) return UNKNOWN
    if (head.type === 'variable_expr') {
      return { is: 'reference', root: this.textOf(head), steps: tail.map((n) => this.#step(n)) }
    }
    const value = this.#value(head)
    return tail.length === 0 ? value : { is: 'call', name: '', args: [value] }
  }

  #step(node: Node): Expression {
    const [inner] = partsOf(node)
    if (node.type === 'get_attr' && inner) return literal(this.textOf(inner))
    if (inner?.type === 'legacy_index') return literal(Number(this.textOf(inner).slice(1)))
    return inner?.type === 'new_index' ? this.read(partsOf(inner)[0]) : UNKNOWN
  }

  #value(node: Node): Expression {
    const parts = partsOf(node)
    const expressions = (nodes: Node[]) => nodes.filter(({ type }) => type === 'expression')
    switch (node.type) {
      case 'expression':
      case 'operation':
        return this.read(node)
      case 'literal_value':
      case 'collection_value':
      case 'template_expr':
        return this.#term(parts)
      case 'numeric_lit':
        return literal(Number(this.textOf(node)))
      case 'bool_lit':
        return literal(this.textOf(node) === 'true')
      case 'null_lit':
        return literal(null)
      case 'string_lit':
      case 'quoted_template':
        return this.#template(node, parts)
      case 'tuple':
        return { is: 'list', items: expressions(parts).map((n) => this.member(n, this.read(n))) }
      case 'object':
        return this.#object(parts.filter(({ type }) => type === 'object_elem'))
      case 'conditional':
        return { is: 'call', name: '?', args: parts.map((part) => this.read(part)) }
      case 'function_call': {
        const args = expressions(partsOf(parts[1])).map((arg) => this.read(arg))
        return { is: 'call', name: parts[0] ? this.textOf(parts[0]) : '', args }
      }
      case 'unary_operation':
      case 'binary_operation':
        return this.#operation(node)
      default:
        return { is: 'call', name: '', args: this.#within(node) }
    }
  }

  /** The expressions inside a construct that we do not evaluate, for what they refer to. */
  #within(node: Node): Expression[] {
    return this.nested(node, () =>
      partsOf(node).flatMap((part) =>
        part.type === 'expression' ? this.read(part) : this.#within(part),
      ),
    )
  }

  #operation(node: Node): Expression {
    const children = node.children.filter(({ type }) => type !== 'comment')
    const at = children.findIndex(({ isNamed, type }) => !isNamed && type !== '(' && type !== ')')
    const sides = [children.slice(0, at), children.slice(at + 1)]
      .map((side) => side.filter(({ isNamed }) => isNamed))
      .filter((side) => side.length > 0)
    return { is: 'call', name: children[at]?.type ?? '', args: sides.map((s) => this.#term(s)) }
  }

  /** The grammar drops the spaces around an interpolation, so the text comes from the source. */
  #template(node: Node, parts: Node[]): Expression {
    const pieces: Expression[] = []
    let from = node.startIndex + 1
    const takeText = (to: number): void => {
      if (to > from) pieces.push(literal(detach(this.source.text.slice(from, to))))
    }
    for (const part of parts) {
      if (part.type !== 'template_interpolation' && part.type !== 'template_directive') continue
      takeText(part.startIndex)
      const inner = partsOf(part).find(({ type }) => type === 'expression')
      pieces.push(this.read(inner))
      from = part.endIndex
    }
    takeText(node.endIndex - 1)
    // "${x}" alone is x, whatever its type.
    return pieces.length > 1 ? { is: 'template', parts: pieces } : (pieces[0] ?? literal(''))
  }

  #object(elements: Node[]): Expression {
    const entries = new Map<string, Member>()
    for (const element of elements) {
      const [key, value] = partsOf(element)
      // A computed key keeps its own spelling, which no lookup asks for.
      const name = key ? this.textOf(key).replace(/^"|"$/g, '') : ''
      entries.set(name, this.member(element, this.read(value)))
    }
    return { is: 'object', entries }
  }
}
