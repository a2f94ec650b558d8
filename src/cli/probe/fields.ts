// The JSON fields of the probe. Scripts depend on them, so each is spelt out here and none follows
// from the probe's own types. What was not tried is null.
import type { Observation, Sample } from '../../probe/endpoint.js'

export function endpointFields(seen: Observation): Record<string, unknown> {
  return {
    name: seen.name,
    port: seen.port,
    unresolved: seen.unresolved ?? null,
    addresses: seen.addresses.map(addressFields),
    controlPlaneAddresses: seen.controlPlaneAddresses ?? null,
    notChecked: seen.notChecked,
  }
}

function addressFields(sample: Sample): Record<string, unknown> {
  return {
    address: sample.address,
    milliseconds: sample.milliseconds,
    failure: only(sample.failure, ['stage', 'timedOut', 'reason']),
    certificate: only(sample.certificate, ['names', 'coversName', 'issuer', 'expires', 'distrust']),
    readyz: only(sample.readyz, ['status', 'failing']),
    tries: only(sample.tries, ['made', 'timedOut']),
    clientCertificates: only(sample.clientCertificates, ['verdict', 'evidence']),
    watch: only(sample.watch, ['outcome', 'seconds']),
  }
}

function only<T extends object>(part: T | undefined, keys: readonly (keyof T)[]): object | null {
  return part ? Object.fromEntries(keys.map((key) => [key, part[key] ?? null])) : null
}
