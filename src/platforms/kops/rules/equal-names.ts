import { valueOf } from '../../../engine/fact.js'
import type { Rule } from '../../../engine/types.js'
import { publishesDns, type KopsCluster } from '../cluster.js'

const SEVERITY = { nobody: 'error', fairlead: 'warning', kops: 'note' } as const

const EFFECT = {
  nobody: 'dns-controller will publish master addresses over the public record.',
  fairlead: 'Outside clients depend on fairlead too, and lose the alias if the name is released.',
  kops: 'kOps supports that while useForInternalApi stays on.',
}

export const equalNames: Rule<KopsCluster> = {
  id: 'kops/equal-names',
  judges: 'kops-cluster',
  summary: 'The public API name equals the internal one, as written or as in effect.',
  outage:
    "dns-controller owns the internal name. At the next master roll it overwrites the public record with the masters' private addresses, and outside clients lose the API.",
  remedy:
    'Give the public endpoint a name of its own, such as api.<cluster>, and move outside clients to it. Leave the internal name as it is: the nodes dial it.',
  sources: [
    'https://github.com/kubernetes/kops/issues/4252',
    'https://github.com/kubernetes/kops/pull/6629',
  ],

  *check(cluster) {
    const { publicName, internalName, defaultInternalName, aliasOwner, kopsMinor } = cluster
    if (!publishesDns(cluster) || !publicName.known || !aliasOwner.known) return
    const inEffect = (valueOf(kopsMinor) ?? 0) >= 26 ? [defaultInternalName] : []
    const internal = [internalName, ...inEffect].find((name) => valueOf(name) === publicName.value)
    if (!internal) return

    // A default name has no line of its own, and stands at the cluster's name.
    const [at, other, label] =
      publicName.at === cluster.name.at
        ? [internal.at, publicName.at, 'the public name follows from this']
        : [publicName.at, internal.at, 'the internal name comes from here']
    yield {
      severity: SEVERITY[aliasOwner.value],
      at,
      message: `The public and internal API names are both ${publicName.value}. ${EFFECT[aliasOwner.value]}`,
      related: [{ at: other, label }],
    }
  },
}
