import { X509Certificate } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { isIP } from 'node:net'
import { JobError } from '../engine/job-error.js'
import { findConnection, type Connection, type Credentials } from '../kube/connection.js'
import { isHostName, normalizeName } from '../net/dns-name.js'
import type { Login } from './caller.js'
import type { Plan } from './observe.js'

export interface Request {
  url?: string
  context?: string
  ca?: string
  resolve?: readonly string[]
  dnsServer?: string
  idle?: number
  timeout: number
}

interface Kubeconfig {
  server: URL
  credentials: Credentials
}

/** What to probe and with which credentials, from the command line and the kubeconfig. */
export async function planProbe(request: Request): Promise<Plan & { noLogin?: string }> {
  const given = request.url === undefined ? undefined : parseUrl(request.url)
  const kubeconfig = await readKubeconfig(request)
  const known = typeof kubeconfig === 'string' ? undefined : kubeconfig
  const url = given ?? parseUrl(known?.server.href ?? '')
  const isOwn = url.origin === known?.server.origin
  const login = known && loginOf(known.credentials, isOwn)
  const ownAuthority = login && { label: "the kubeconfig's CA", ca: login.ca }

  return {
    host: normalizeName(url.hostname).replace(/^\[|\]$/g, ''),
    port: Number(url.port || 443),
    serverName: isOwn ? known.credentials.servername : undefined,
    resolve: request.resolve?.flatMap(parseResolve),
    dnsServer: request.dnsServer && parseDnsServer(request.dnsServer),
    authority: request.ca ? { label: request.ca, ca: readCa(request.ca) } : ownAuthority,
    login,
    noLogin: typeof kubeconfig === 'string' ? kubeconfig : login ? undefined : NO_CA,
    idleSeconds: request.idle,
    timeoutSeconds: request.timeout,
  }
}

const NO_CA = 'The kubeconfig names no CA that could vouch for this server.'

/** With a URL the probe can do without a kubeconfig, and then returns why it must. */
async function readKubeconfig({ url, context }: Request): Promise<Kubeconfig | string> {
  let connection: Connection | undefined
  try {
    connection = findConnection({ context })
    return { server: connection.server, credentials: await connection.credentials() }
  } catch (error) {
    if (!(error instanceof JobError) || context) throw error
    if (url !== undefined) return error.message
    throw new JobError(`${error.message} Or name the endpoint: fairlead probe https://HOST[:PORT]`)
  }
}

/** The system's roots vouch for anyone's server, so they count only for the kubeconfig's own. */
function loginOf(credentials: Credentials, isOwnServer: boolean): Login | undefined {
  const { ca, cert, key, headers, rejectUnauthorized } = credentials
  if (!ca && (!isOwnServer || rejectUnauthorized === false)) return undefined
  const text = (pem: unknown): string => (pem as Buffer | string).toString()
  const client = cert && key ? { cert: text(cert), key: text(key) } : undefined
  return { ca: ca ? text(ca) : undefined, client, headers }
}

function parseUrl(text: string): URL {
  const full = text.includes('://') ? text : `https://${text}`
  if (!URL.canParse(full) || !full.startsWith('https://')) {
    throw new JobError(`Cannot probe ${text}: write the endpoint as https://HOST[:PORT].`)
  }
  return new URL(full)
}

/** A list of addresses or names, also after curl's `HOST:PORT:`. */
function parseResolve(text: string): string[] {
  const list = isIP(text) ? text : text.replace(/^[^:]+:\d+:/, '')
  return list.split(',').map((entry) => {
    const host = normalizeName(entry).replace(/^\[|\]$/g, '')
    if (isIP(host) || isHostName(host)) return host
    throw new JobError(`--resolve ${text}: give an address, or the DNS name of a balancer.`)
  })
}

function parseDnsServer(text: string): string {
  const [, host = text, port = '53'] = /^\[?(.*?)\]?:(\d+)$/.exec(isIP(text) ? '' : text) ?? []
  if (isIP(host) && Number(port) > 0 && Number(port) < 65536) return text
  throw new JobError(`--dns-server ${text}: give an address, such as 10.0.0.2 or 10.0.0.2:53.`)
}

function readCa(file: string): string {
  try {
    const pem = readFileSync(file, 'utf8')
    new X509Certificate(pem)
    return pem
  } catch (error) {
    const cause = (error as { syscall?: string }).syscall
      ? 'cannot be read'
      : 'holds no certificate'
    throw new JobError(`${file} ${cause}. Give --ca the cluster's CA certificate, in PEM.`)
  }
}
