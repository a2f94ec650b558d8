import { isDeepStrictEqual } from 'node:util'
import type { Finding } from '../engine/types.js'
import { apiPath, type KubeClient, type KubeObject } from '../kube/client.js'
import { isKubeError } from '../kube/error.js'
import { VALIDATING_CONFIGURATION } from '../kube/names.js'
import { policyReport, REPORT_APIS, type PolicyReport } from '../report/policy-report.js'

const NAME = 'fairlead'

/** At about 1 kB a result, this keeps the object far below etcd's limit. */
const MOST_RESULTS = 100

export type Published = 'written' | 'unchanged' | 'no report API'

/** Keeps one cluster-wide report true, in OpenReports if it is served and else in PolicyReport. */
export async function publish(
  client: KubeClient,
  findings: readonly Finding[],
): Promise<Published> {
  for (const api of ['openreports', 'policyreport'] as const) {
    const { apiVersion } = REPORT_APIS[api]
    const kind = `Cluster${REPORT_APIS[api].kind}`
    const served = (await client.resources(apiVersion)).find((resource) => resource.kind === kind)
    if (!served) continue
    const report = { ...policyReport(api, findings, { name: NAME, limit: MOST_RESULTS }), kind }
    return write(client, `${apiPath(apiVersion)}/${served.name}`, report)
  }
  return 'no report API'
}

async function write(
  client: KubeClient,
  collection: string,
  report: PolicyReport,
): Promise<Published> {
  const path = `${collection}/${NAME}`
  const stored = await client.find<KubeObject & Partial<PolicyReport>>(path)
  const { summary, results } = report
  if (!stored) {
    const metadata = { ...report.metadata, ownerReferences: await owners(client) }
    await client.create(collection, { ...report, metadata })
  } else if (isDeepStrictEqual([stored.summary, stored.results ?? []], [summary, results])) {
    return 'unchanged'
  } else {
    await client.replace(path, { ...stored, summary, results })
  }
  return 'written'
}

/** Helm does not know of the report. With an owner that Helm deletes, it goes at uninstall. */
async function owners(client: KubeClient): Promise<object[]> {
  const apiVersion = 'admissionregistration.k8s.io/v1'
  const name = VALIDATING_CONFIGURATION
  try {
    const owner = await client.get(`${apiPath(apiVersion)}/validatingwebhookconfigurations/${name}`)
    return [{ apiVersion, kind: 'ValidatingWebhookConfiguration', name, uid: owner.metadata.uid }]
  } catch (error) {
    if (isKubeError(error, 'not-found') || isKubeError(error, 'denied')) return []
    throw error
  }
}
