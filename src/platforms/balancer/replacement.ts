import { valueOf } from '../../engine/fact.js'
import type { Place } from '../../engine/types.js'
import type { Balancer, Component } from './model.js'
import { PRODUCT_NAMES } from './rule.js'

export interface Cause {
  at: Place
  /** Completes "… is replaced because". */
  reason: string
  /** The tool may try it in place instead, which fails. */
  mayFail?: boolean
}

type Replaceable = Pick<Component, 'immutable' | 'replacement'>

/** Why a change makes a new balancer, if it surely does. */
export function whyReplaced(before: Balancer, after: Balancer): Cause | undefined {
  const [was, is] = [valueOf(before.product), valueOf(after.product)]
  if (was && is && was !== is) {
    const change = [was, is].map((product) => PRODUCT_NAMES[product].replace(/^the /, ''))
    return { at: after.product.at, reason: `its type changes from ${change.join(' to ')}` }
  }
  const had = valueOf(before.hasSecurityGroups)
  const has = after.hasSecurityGroups
  if (was === 'aws-network' && had !== undefined && has?.known && has.value !== had) {
    const reason = had ? 'it loses its last security group' : 'it gets its first security group'
    return {
      at: has.at,
      reason: `${reason}, which AWS allows only when an NLB is made`,
      mayFail: !after.replacement?.planned,
    }
  }
  return whyRemade(before, after)
}

/** The same for any resource: a setting that cannot change does, or a plan says so. */
export function whyRemade(before: Replaceable, after: Replaceable): Cause | undefined {
  for (const [setting, is] of Object.entries(after.immutable ?? {})) {
    const was = valueOf(before.immutable?.[setting])
    if (was === undefined || !is?.known || is.value === was) continue
    const change = [was, is.value].map((value) => (value === '' ? 'unset' : value))
    return { at: is.at, reason: `${setting} changes from ${change.join(' to ')}` }
  }
  const planned = after.replacement?.planned
  if (!planned) return undefined
  const causes = planned.causes.join(' and ')
  return { at: planned.at, reason: causes ? `of a change to ${causes}` : 'the plan says so' }
}
