import type { Operation } from './api/operation.js'

/** As much of IAM's language as fairlead's policy needs: Allow, a final `*`, ForAllValues. */
export interface Policy {
  Statement: readonly {
    Effect: string
    Action: string | readonly string[]
    Resource: string | readonly string[]
    Condition?: { 'ForAllValues:StringEquals': Record<string, readonly string[]> }
  }[]
}

export function allows(policy: Policy, { action, resource = '*', context }: Operation): boolean {
  return policy.Statement.some(
    ({ Effect, Action, Resource, Condition }) =>
      Effect === 'Allow' &&
      [Action].flat().some((pattern) => matches(pattern, action)) &&
      [Resource].flat().some((pattern) => matches(pattern, resource)) &&
      Object.entries(Condition?.['ForAllValues:StringEquals'] ?? {}).every(([key, allowed]) =>
        // IAM passes a key that the request lacks. Here a misspelt key must not go unnoticed.
        context?.[key]?.every((value) => allowed.includes(value)),
      ),
  )
}

function matches(pattern: string, text: string): boolean {
  return pattern.endsWith('*') ? text.startsWith(pattern.slice(0, -1)) : pattern === text
}
