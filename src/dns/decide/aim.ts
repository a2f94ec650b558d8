// Which balancer a name belongs on, before any rule has had its say.
import { healthyTargets, outranks, type Balancer } from '../balancer.js'
import { isHeld, type NameView, type Observed } from '../observed.js'
import { aliasFor, isAlready } from '../record.js'

/**
 * `take` and `follow` are voluntary, so every pre-flight rule can block them. `repair` makes a held
 * name an alias again, and `redirect` corrects an alias at once: only hard rules block those.
 */
export type Need = 'nothing' | 'take' | 'follow' | 'repair' | 'redirect'

export interface Aim {
  need: Need
  balancer?: Balancer
}

export function aimOf(view: NameView, seen: Observed): Aim {
  const { name, record } = view
  const balancers = seen.aws?.balancers ?? []
  const eligible = balancers.filter((balancer) => balancer.eligible)
  const [newest] = eligible
  const current = record?.balancer

  // Staying put comes first: a repair must not be a way around the pre-flight of a move.
  const last = balancers.find(({ id }) => id === seen.state.target?.id)
  const healthy = (balancer?: Balancer) => balancer !== undefined && healthyTargets(balancer) > 0
  const balancer = [current, last, ...eligible].find(healthy) ?? current ?? newest

  if (!isHeld(view, seen)) return { need: 'take', balancer }
  if (!record) return { need: 'nothing', balancer }
  if (record.kind !== 'alias' || !balancer) return { need: 'repair', balancer }
  if (!isAlready(record, aliasFor(name, record, balancer))) return { need: 'redirect', balancer }
  if (newest && supersedes(newest, balancer)) return { need: 'follow', balancer: newest }
  return { need: 'nothing', balancer }
}

export function isVoluntary(need: Need): boolean {
  return need === 'take' || need === 'follow'
}

function supersedes(newest: Balancer, current: Balancer): boolean {
  return !current.eligible || outranks(newest, current)
}
