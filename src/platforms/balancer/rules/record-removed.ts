import { valueOf } from '../../../engine/fact.js'
import { balancerRule } from '../rule.js'

export const recordRemoved = balancerRule({
  id: 'lb/record-removed',
  summary: "A change deletes or renames the API's DNS record.",
  outage: 'Every kubeconfig still holds the old name, which stops resolving. Nodes go NotReady.',
  remedy:
    "Keep the old record and add the new name beside it. Remove it only when the API server's certificate and every kubeconfig have the new one.",
  sources: ['https://github.com/kubernetes/kops/issues/4252'],

  *checkChange(before, after) {
    // Where the balancer goes too, lb/replaced says it all.
    if (!after?.records) return
    const names = new Set(after.records.map(({ name }) => valueOf(name)))
    const earlier = new Set(before.records?.map(({ id }) => id))
    // A new record whose name we cannot read may be the old one in another place.
    if (after.records.some(({ id, name }) => !name.known && !earlier.has(id))) return

    for (const { id, at, name, target } of before.records ?? []) {
      const pointed = valueOf(target)
      if (pointed !== 'this balancer' && pointed !== 'instances') continue
      if (name.known && names.has(name.value)) continue
      const now = after.records.find((record) => record.id === id)?.name
      if (now && !(now.known && name.known)) continue
      if (!now && !name.known && after.records.some((other) => !earlier.has(other.id))) continue
      const deed = now ? `renamed to ${now.value}` : 'deleted'
      yield {
        severity: 'error',
        at: now?.at ?? at,
        key: id,
        message: `The API's record ${valueOf(name) ?? id} is ${deed}, so clients that use that name lose the API.`,
      }
    }
  },
})
