import { isIPv4, isIPv6 } from 'node:net'
import { AwsError } from './error.js'
import { BALANCER_ZONE, balancerZoneOf, OLD_CLASSIC_ZONE } from './region.js'

/** The field names are Route 53's own, so that a set goes on the wire as it is. */
export interface RecordSet {
  Name: string
  Type: string
  SetIdentifier?: string
  Weight?: number
  Region?: string
  Failover?: string
  MultiValueAnswer?: boolean
  TTL?: number
  ResourceRecords?: readonly { Value: string }[]
  AliasTarget?: { HostedZoneId: string; DNSName: string; EvaluateTargetHealth: boolean }
  HealthCheckId?: string
  TrafficPolicyInstanceId?: string
}

export function plainSet(name: string, type: string, values: readonly string[]): RecordSet {
  return { Name: name, Type: type, TTL: 60, ResourceRecords: values.map((Value) => ({ Value })) }
}

export function aliasSet(
  name: string,
  type: string,
  target: { dnsName: string; zoneId: string },
): RecordSet {
  return {
    Name: name,
    Type: type,
    AliasTarget: {
      HostedZoneId: target.zoneId,
      DNSName: target.dnsName,
      EvaluateTargetHealth: false,
    },
  }
}

export function valuesOf(set: RecordSet): string[] {
  return (set.ResourceRecords ?? []).map(({ Value }) => Value)
}

/** Lower case, with the final dot, and odd characters in octal: `*` becomes `\052`. */
export function storedName(name: string): string {
  const escaped = name
    .toLowerCase()
    .replace(/[^a-z0-9._\\-]/g, (odd) => `\\${odd.charCodeAt(0).toString(8).padStart(3, '0')}`)
  return escaped.endsWith('.') ? escaped : `${escaped}.`
}

/** Route 53 lists by reversed labels, so `api-x` comes before `api`, and that before `a.api`. */
export function listingKey(name: string): string {
  return `${name.slice(0, -1).split('.').reverse().join('.')}.`
}

/** The set as Route 53 would keep and list it. */
export function stored(set: RecordSet): RecordSet {
  const { AliasTarget: alias } = set
  if (!alias) return { ...set, Name: storedName(set.Name) }
  const HostedZoneId =
    alias.HostedZoneId === OLD_CLASSIC_ZONE ? BALANCER_ZONE.classic : alias.HostedZoneId
  const AliasTarget = { ...alias, HostedZoneId, DNSName: storedName(alias.DNSName) }
  return { ...set, Name: storedName(set.Name), AliasTarget }
}

export function policyOf(set: RecordSet): string {
  if (set.Weight !== undefined) return 'weighted'
  if (set.Region !== undefined) return 'latency'
  if (set.Failover !== undefined) return 'failover'
  return set.MultiValueAnswer ? 'multivalue' : 'simple'
}

/** Whether a DELETE of one would match the other. The order of values does not count. */
export function sameContents(a: RecordSet, b: RecordSet): boolean {
  return contentsOf(a) === contentsOf(b)
}

function contentsOf(set: RecordSet): string {
  const { AliasTarget: alias } = set
  return JSON.stringify([
    [set.TTL, valuesOf(set).sort(), set.HealthCheckId],
    [set.Weight, set.Region, set.Failover],
    [alias?.DNSName, alias?.HostedZoneId, alias?.EvaluateTargetHealth],
  ])
}

/** What the request's own validation refuses, before any record is looked at. */
export function checkShape(set: RecordSet): void {
  const hasValues = valuesOf(set).length > 0
  const wellFormed = set.AliasTarget
    ? set.TTL === undefined && !hasValues && !set.MultiValueAnswer
    : set.TTL !== undefined && hasValues
  if (!wellFormed) {
    const expected = 'exactly one of [AliasTarget, all of [TTL, and ResourceRecords]]'
    throw new AwsError('InvalidInput', `Invalid request: Expected ${expected} in ${label(set)}`)
  }
  if ((policyOf(set) === 'simple') !== (set.SetIdentifier === undefined)) {
    const cause = 'a routing policy and SetIdentifier go together'
    throw new AwsError('InvalidInput', `Invalid request: ${cause} in ${label(set)}`)
  }
}

const IS_VALUE: Record<string, (value: string) => boolean> = {
  A: isIPv4,
  AAAA: isIPv6,
  TXT: (value) => /^".*"$/.test(value),
}

/** Why a stored set cannot be written into the zone with this id, if there is a reason. */
export function faultIn(set: RecordSet, zoneId: string): string | undefined {
  const { AliasTarget: alias } = set
  if (alias && alias.HostedZoneId !== (balancerZoneOf(alias.DNSName) ?? zoneId)) {
    const target = `${alias.DNSName}, type ${set.Type} in zone ${alias.HostedZoneId}`
    return `Tried to create an alias that targets ${target}, but the alias target name does not lie within the target zone`
  }
  const bad = valuesOf(set).find((value) => IS_VALUE[set.Type]?.(value) === false)
  return bad === undefined ? undefined : `Invalid Resource Record: ${bad} is no ${set.Type} value`
}

export function label({ Name, Type, SetIdentifier }: RecordSet): string {
  const identifier = SetIdentifier === undefined ? '' : `, set-identifier='${SetIdentifier}'`
  return `[name='${Name}', type='${Type}'${identifier}]`
}
