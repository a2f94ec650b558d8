// What ELB, Classic ELB and EC2 share: a form as the request, with numbered keys for lists.
import { AwsError } from '../error.js'
import type { Operation } from './operation.js'
import { toXml } from './xml.js'

export type Actions = Record<string, (form: URLSearchParams) => object>

/** The values of `prefix.1`, `prefix.2`… */
export function listIn(form: URLSearchParams, prefix: string): string[] {
  return [...form].filter(([key]) => key.startsWith(`${prefix}.`)).map(([, value]) => value)
}

export function elbOperation(actions: Actions, form: URLSearchParams): Operation {
  const name = form.get('Action') ?? ''
  return {
    action: `elasticloadbalancing:${name}`,
    run() {
      const action = actions[name]
      if (!action) throw new AwsError('InvalidAction', `The action ${name} is not valid`)
      return toXml({ [`${name}Response`]: { [`${name}Result`]: action(form) } })
    },
  }
}

export function page<T>(
  items: readonly T[],
  form: URLSearchParams,
): { member: T[]; NextMarker: string | undefined } {
  const start = Number(form.get('Marker') ?? 0)
  const end = start + Number(form.get('PageSize') ?? 400)
  return {
    member: items.slice(start, end),
    NextMarker: end < items.length ? String(end) : undefined,
  }
}

export function atMost20(resources: string[]): string[] {
  if (resources.length >= 1 && resources.length <= 20) return resources
  throw new AwsError('ValidationError', 'Describe the tags of 1 to 20 resources at a time')
}

export function pairs(values: Record<string, string>): object {
  return { member: Object.entries(values).map(([Key, Value]) => ({ Key, Value })) }
}

export function notFound(code: string, what: string): never {
  throw new AwsError(code, `${what} not found`)
}
