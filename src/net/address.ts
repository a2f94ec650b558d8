import ipaddr from 'ipaddr.js'

type Block = [ipaddr.IPv4 | ipaddr.IPv6, number]

const FOUR_PARTS = /^(0|[1-9]\d*)(\.(0|[1-9]\d*)){3}$/

/** Left to guess, ipaddr.js tries each family and throws, which is slow. */
function familyOf(text: string) {
  return text.includes(':') ? ipaddr.IPv6 : ipaddr.IPv4
}

/** Only the usual spellings count: to a resolver `1` and `0x7f.1` are addresses too. */
export function isAddress(text: string): boolean {
  return familyOf(text).isValid(text) && (text.includes(':') || FOUR_PARTS.test(text))
}

export function isLoopback(host: string): boolean {
  return host === 'localhost' || (isAddress(host) && ipaddr.process(host).range() === 'loopback')
}

/** An address is a block of one. */
function blockOf(text: string): Block | undefined {
  if (!isAddress(text.split('/')[0] ?? '')) return undefined
  const family = familyOf(text)
  if (text.includes('/')) return family.isValidCIDR(text) ? family.parseCIDR(text) : undefined
  const address = family.parse(text)
  return [address, address.kind() === 'ipv4' ? 32 : 128]
}

export function isCidr(text: string): boolean {
  return text.includes('/') && blockOf(text) !== undefined
}

/** Whether the CIDRs together hold every address of `inner`, a CIDR or one address. */
export function covers(cidrs: readonly string[], inner: string): boolean {
  const block = blockOf(inner)
  if (!block) return false
  const [first, last] = span(block)
  const spans = cidrs
    .map(blockOf)
    .filter((outer): outer is Block => outer?.[0].kind() === block[0].kind())
    .map(span)
    .sort(([a], [b]) => Number(a - b))
  let next = first
  for (const [from, to] of spans) if (from <= next && to >= next) next = to + 1n
  return next > last
}

function span([address, prefix]: Block): [bigint, bigint] {
  const bytes = address.toByteArray()
  const size = 1n << BigInt(bytes.length * 8 - prefix)
  const value = bytes.reduce((sum, byte) => sum * 256n + BigInt(byte), 0n)
  return [value - (value % size), value - (value % size) + size - 1n]
}

/** What kOps publishes under an API name until something else does. */
export function isPlaceholderAddress(address: string): boolean {
  return covers(['203.0.113.123', 'fd00:dead:add::'], address)
}
