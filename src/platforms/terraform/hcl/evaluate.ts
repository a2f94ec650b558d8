import type { Expression, Member } from '../../../syntax/hcl-expression.js'
import { isRecord } from '../../../syntax/object.js'
import { hasPlaceholder } from '../../../syntax/placeholder.js'
import { placeholderFrom, referenceTo, textsIn } from '../../balancer/declarations.js'

/** Locals can refer to one another without end, and double in size at each step. */
const MAX_DEPTH = 300
const MAX_SIZE = 20_000

const CONVERSIONS = new Set(['tolist', 'tomap', 'tonumber', 'toset', 'tostring', 'tobool'])

const isOpaque = (value: unknown): boolean => typeof value === 'string' && hasPlaceholder(value)
const isSettled = (value: unknown): boolean => typeof value !== 'object' && !isOpaque(value)

/** Gives expressions their values, within one folder. Whatever is unknown becomes a placeholder. */
export class Evaluator {
  readonly #values = new Map<Expression, unknown>()
  readonly #sizes = new WeakMap<object, number>()
  #depth = 0

  /** `named` holds `var.x`, `local.x` and each resource's attributes, as `aws_lb.x.name`. */
  constructor(readonly named: ReadonlyMap<string, Expression>) {}

  valueOf(expression: Expression): unknown {
    if (expression.is === 'literal') return expression.value
    if (this.#values.has(expression)) return this.#values.get(expression)
    if (this.#depth >= MAX_DEPTH) return placeholderFrom()
    // A cycle finds this.
    this.#values.set(expression, placeholderFrom())
    this.#depth += 1
    const value = this.#compute(expression)
    this.#depth -= 1
    if (this.#sizeOf(value) <= MAX_SIZE) this.#values.set(expression, value)
    return this.#values.get(expression)
  }

  entriesOf(entries: ReadonlyMap<string, Member>): Record<string, unknown> {
    return Object.fromEntries([...entries].map(([key, { value }]) => [key, this.valueOf(value)]))
  }

  #compute(expression: Exclude<Expression, { is: 'literal' }>): unknown {
    switch (expression.is) {
      case 'list':
        return expression.items.map(({ value }) => this.valueOf(value))
      case 'object':
        return this.entriesOf(expression.entries)
      case 'template':
        return expression.parts
          .map((part) => this.valueOf(part))
          .map((part) => (typeof part === 'object' ? placeholderFrom() : part))
          .join('')
      case 'reference':
        return this.#follow([
          expression.root,
          ...expression.steps.map((step) => this.valueOf(step)),
        ])
      case 'call':
        return call(
          expression.name,
          expression.args.map((arg) => this.valueOf(arg)),
        )
    }
  }

  #follow(path: readonly unknown[]): unknown {
    const nameOf = (length: number): string => path.slice(0, length).join('.')
    const length = path[0] === 'var' || path[0] === 'local' ? 2 : 3
    const target = this.named.get(nameOf(length))
    if (!target) return referenceTo(nameOf(path[0] === 'data' || path[0] === 'module' ? 3 : 2))
    let value = this.valueOf(target)
    for (const step of path.slice(length)) {
      const key = String(step)
      if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) {
        return placeholderFrom(textsIn(value))
      }
      value = (value as Record<string, unknown>)[key]
    }
    return value
  }

  #sizeOf(value: unknown): number {
    if (typeof value !== 'object' || value === null) return String(value).length + 1
    let size = this.#sizes.get(value)
    size ??= Object.values(value).reduce<number>((sum, inner) => sum + this.#sizeOf(inner), 1)
    this.#sizes.set(value, size)
    return size
  }
}

function call(name: string, args: readonly unknown[]): unknown {
  const [first, second, third] = args
  if (CONVERSIONS.has(name) && args.length === 1) return first
  if (name === '?' && typeof first === 'boolean') return first ? second : third
  if (name === '!' && typeof first === 'boolean') return !first
  if ((name === '==' || name === '!=') && args.every(isSettled) && typeof first === typeof second) {
    return (first === second) === (name === '==')
  }
  if (name === 'merge' && args.every(isRecord)) return Object.assign({}, ...args)
  return placeholderFrom(textsIn(name === '?' ? [second, third] : args))
}
