import { execFile } from 'node:child_process'
import { Resolver } from 'node:dns/promises'
import { isIP, isIPv4 } from 'node:net'
import { promisify } from 'node:util'

const SILENT = 'the resolver does not answer'

const REASONS: Record<string, string> = {
  ENOTFOUND: 'the name does not exist',
  ENODATA: 'the name has no address',
  EAI_AGAIN: 'the resolver failed',
  ESERVFAIL: 'the resolver failed',
  ECONNREFUSED: 'the resolver refuses queries',
  ETIMEOUT: SILENT,
  ECANCELLED: SILENT,
  ABORT_ERR: SILENT,
}

export type Resolution = { addresses: string[] } | { fault: string }

/** Asks the system, as a kubelet does, which includes /etc/hosts; or asks one DNS server. */
export async function resolveHost(
  host: string,
  { server, timeoutMs }: { server?: string; timeoutMs: number },
): Promise<Resolution> {
  if (isIP(host)) return { addresses: [host] }
  // Clients try both of localhost's addresses, and a server commonly listens on the first alone.
  if (host === 'localhost') return { addresses: ['127.0.0.1'] }
  try {
    const found = await (server ? askServer(host, server, timeoutMs) : askSystem(host, timeoutMs))
    return { addresses: [...new Set(found)].sort(byFamilyAndNumber) }
  } catch (error) {
    const { code = '' } = error as { code?: string }
    return { fault: REASONS[code] ?? `the lookup failed (${code})` }
  }
}

const LOOK_UP = `require('dns').lookup(process.argv[1], { all: true }, (error, found) =>
  console.log(JSON.stringify({ code: error?.code, found })))`

/** In a process of its own, since getaddrinfo cannot be cancelled and even `exit` waits for it. */
async function askSystem(host: string, timeoutMs: number): Promise<string[]> {
  const args = ['--input-type=commonjs', '--eval', LOOK_UP, '--', host]
  const options = { signal: AbortSignal.timeout(timeoutMs), killSignal: 'SIGKILL' } as const
  const { stdout } = await promisify(execFile)(process.execPath, args, options)
  const { code, found } = JSON.parse(stdout) as { code?: string; found?: { address: string }[] }
  if (!found) throw Object.assign(new Error('The lookup failed.'), { code })
  return found.map(({ address }) => address)
}

async function askServer(host: string, server: string, timeoutMs: number): Promise<string[]> {
  const resolver = new Resolver({ timeout: Math.floor(timeoutMs / 3), tries: 2 })
  resolver.setServers([server])
  setTimeout(() => resolver.cancel(), timeoutMs).unref()
  const [v4, v6] = await Promise.allSettled([resolver.resolve4(host), resolver.resolve6(host)])
  if (v4.status === 'rejected' && v6.status === 'rejected') throw v4.reason
  return [v4, v6].flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
}

function byFamilyAndNumber(a: string, b: string): number {
  return Number(isIPv4(b)) - Number(isIPv4(a)) || a.localeCompare(b, 'en', { numeric: true })
}
