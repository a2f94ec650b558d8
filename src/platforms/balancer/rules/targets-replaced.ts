import type { Problem } from '../../../engine/types.js'
import type { Balancer, Component } from '../model.js'
import { whyRemade, whyReplaced } from '../replacement.js'
import { balancerRule } from '../rule.js'

const EFFECTS = {
  listener: 'The port is closed in between, and open connections drop.',
  'target group': 'The API has no healthy target until the new ones pass their checks.',
}

export const targetsReplaced = balancerRule({
  id: 'lb/targets-replaced',
  summary: "A change replaces the API's target group or listener under a live balancer.",
  outage:
    'The API is unreachable for some minutes, until the new targets are registered and healthy.',
  remedy:
    'Add the new target group beside the old one, behind a spare listener port. Switch the listener once its targets are healthy, and remove the old group in a later change.',
  sources: [
    'https://docs.aws.amazon.com/elasticloadbalancing/latest/network/load-balancer-target-groups.html',
  ],

  *checkChange(before, after): Iterable<Problem> {
    if (!after || whyReplaced(before, after)) return
    const earlier = componentsOf(before)
    for (const [id, component] of componentsOf(after)) {
      const old = earlier.get(id)
      const cause = old && whyRemade(old, component)
      if (!cause) continue
      yield {
        severity: 'warning',
        at: cause.at,
        key: id,
        message: `The API's ${component.role} ${id} is replaced because ${cause.reason}. ${EFFECTS[component.role]}`,
      }
    }
  },
})

function componentsOf({ listeners }: Balancer): Map<string, Component> {
  const all = listeners.flatMap(({ components = [] }) => components)
  return new Map(all.map((component) => [component.id, component]))
}
