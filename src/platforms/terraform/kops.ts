import { valueOf } from '../../engine/fact.js'
import { nearestAmong } from '../../engine/folders.js'
import { groupBy } from '../../engine/group.js'
import type { Run } from '../../engine/platform.js'
import { kopsClusters } from '../kops/index.js'
import type { TerraformSubject } from './module.js'

/** kOps writes the cluster's spec beside its Terraform, and only the spec tells the version. */
export function withKopsSpecs(subjects: TerraformSubject[], run: Run): TerraformSubject[] {
  if (subjects.length === 0) return subjects
  const byName = groupBy(kopsClusters(run), ({ name }) => valueOf(name))
  return subjects.map((subject) => {
    if (subject.kind !== 'balancer' || subject.kopsCluster === undefined) return subject
    const [spec, rival] = nearestAmong(byName.get(subject.kopsCluster) ?? [])(subject.at)
    if (!spec || rival) return subject
    const { kubernetesMinor, rsaCipherSuites: allowsRsaKeyExchange } = spec
    return {
      ...subject,
      controlPlane: { ...subject.controlPlane, kubernetesMinor, allowsRsaKeyExchange },
    }
  })
}
