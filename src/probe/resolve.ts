import { lookup, Resolver } from 'node:dns/promises'
import { isIP, isIPv4 } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'

const REASONS: Record<string, string> = {
  ENOTFOUND: 'the name does not exist',
  ENODATA: 'the name has no address',
  EAI_AGAIN: 'the resolver failed',
  ESERVFAIL: 'the resolver failed',
  ECONNREFUSED: 'the resolver refuses queries',
  ETIMEOUT: 'the resolver does not answer',
}

export type Resolution = { addresses: string[] } | { fault: string }

/** Asks the system, as a kubelet does, which includes /etc/hosts; or asks one DNS server. */
export async function resolveHost(
  host: string,
  { server, timeoutMs }: { server?: string; timeoutMs: number },
): Promise<Resolution> {
  if (isIP(host)) return { addresses: [host] }
  const late = delay(timeoutMs, { fault: 'the resolver does not answer' }, { ref: false })
  const answer = (server ? askServer(host, server, timeoutMs) : askSystem(host)).then(
    (addresses) => ({ addresses: [...new Set(addresses)].sort(byFamilyAndNumber) }),
    (error: unknown) => {
      const { code = 'unknown error' } = error as { code?: string }
      return { fault: REASONS[code] ?? code }
    },
  )
  return Promise.race([answer, late])
}

async function askSystem(host: string): Promise<string[]> {
  // Clients try both of localhost's addresses, and a server commonly listens on the first alone.
  const found = await lookup(host, { all: true, family: host === 'localhost' ? 4 : 0 })
  return found.map(({ address }) => address)
}

async function askServer(host: string, server: string, timeoutMs: number): Promise<string[]> {
  const resolver = new Resolver({ timeout: Math.floor(timeoutMs / 4), tries: 2 })
  resolver.setServers([server])
  const [v4, v6] = await Promise.allSettled([resolver.resolve4(host), resolver.resolve6(host)])
  if (v4.status === 'rejected' && v6.status === 'rejected') throw v4.reason
  return [v4, v6].flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
}

function byFamilyAndNumber(a: string, b: string): number {
  return Number(isIPv4(b)) - Number(isIPv4(a)) || a.localeCompare(b, 'en', { numeric: true })
}
