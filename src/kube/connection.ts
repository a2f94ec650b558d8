import { existsSync, readFileSync } from 'node:fs'
import type { Agent } from 'node:http'
import type { RequestOptions } from 'node:https'
import { homedir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
// Not the package's index, whose hundreds of generated classes a bundler cannot all drop.
import { bufferFromFileOrString, KubeConfig } from '@kubernetes/client-node/dist/config.js'
import { load as parseYaml } from 'js-yaml'
import { JobError } from '../engine/job-error.js'
import { KubeError } from './error.js'

const TOKEN_FILE = '/var/run/secrets/kubernetes.io/serviceaccount/token'

export interface Source {
  /** Like KUBECONFIG, which is the default: one file or a list. */
  kubeconfig?: string
  context?: string
  /** What stands for `/` when looking for a pod's service account. */
  podRoot?: string
}

export type Credentials = Pick<
  RequestOptions,
  'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized' | 'auth'
> & {
  headers: Record<string, string>
  /** Set if the kubeconfig names a proxy, or a plain HTTP server. */
  agent?: Agent
}

export interface Trust {
  /** PEM. Without it the system's roots decide. */
  ca?: string
  /** What the certificate must cover, if it is not the server's host. */
  serverName?: string
  insecure: boolean
}

/** The library drops a user's `tokenFile`. */
type User = KubeConfig['users'][number] & { tokenFile?: string }

/** Where the API server is, and who we are to it. */
export interface Connection {
  server: URL
  /** How to verify the server. Unlike the credentials, it takes no plugin to know. */
  trust(): Trust
  /** Ask for each call: a pod's token is rotated, and a plugin's expires. */
  credentials(): Promise<Credentials>
}

/** A parser's further lines quote the file, which holds secrets. */
function firstLine(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).trim().replace(/\n.*/s, '')
}

function readKubeconfig(file: string): KubeConfig {
  const config = new KubeConfig()
  try {
    const text = readFileSync(file, 'utf8')
    // The library fails on an empty file and on one unfinished entry, which kubectl accepts.
    if (text.trim() === '') return config
    config.loadFromString(text, { onInvalidEntry: 'filter' })
    config.makePathsAbsolute(dirname(file))
    const { users } = parseYaml(text) as { users?: { name: string; user?: User }[] }
    for (const user of config.users as User[]) {
      const path = users?.find(({ name }) => name === user.name)?.user?.tokenFile
      if (path) user.tokenFile = resolve(dirname(file), path)
    }
  } catch (error) {
    throw new JobError(`Cannot read the kubeconfig ${file}: ${firstLine(error)}`)
  }
  return config
}

/**
 * As in kubectl, the first file to say a thing wins. The library's own merge lets the last file
 * choose the context, and so would act on another cluster than the one that kubectl shows.
 */
function merge(configs: readonly KubeConfig[]): KubeConfig {
  const merged = new KubeConfig()
  merged.clusters = configs.flatMap((config) => config.clusters)
  merged.users = configs.flatMap((config) => config.users)
  merged.contexts = configs.flatMap((config) => config.contexts)
  merged.currentContext = configs.find((config) => config.currentContext)?.currentContext ?? ''
  return merged
}

function load({ kubeconfig = process.env.KUBECONFIG, context, podRoot = '' }: Source): KubeConfig {
  const places = kubeconfig ? kubeconfig.split(delimiter) : [join(homedir(), '.kube', 'config')]
  const files = places.filter((file) => existsSync(file))
  if (files.length > 0) return merge(files.map(readKubeconfig))

  const inPod = process.env.KUBERNETES_SERVICE_HOST && existsSync(podRoot + TOKEN_FILE)
  // Who names a file or a context means that cluster, not the one that we happen to run in.
  if (!inPod || kubeconfig || context) {
    throw new JobError(
      `There is no kubeconfig at ${places.join(' or ')}. Set KUBECONFIG to the cluster's.`,
    )
  }
  const config = new KubeConfig()
  config.loadFromCluster(podRoot)
  return config
}

function choose(config: KubeConfig, context = config.currentContext): URL {
  if (!config.getContextObject(context)) {
    const problem = context ? `no context named ${context}` : 'no current context'
    const known = config.contexts.map(({ name }) => name).join(', ') || 'none'
    throw new JobError(`The kubeconfig has ${problem}. Choose with --context; it has: ${known}.`)
  }
  config.setCurrentContext(context)
  const server = config.getCurrentCluster()?.server ?? ''
  if (!/^https?:/.test(server) || !URL.canParse(server)) {
    throw new JobError(`The kubeconfig's context ${context} has no cluster with a server's URL.`)
  }
  if (!config.getCurrentUser()) {
    // With no user at all, the library would leave out the cluster's CA too.
    config.users.push({ name: config.getContextObject(context)?.user ?? '' })
  }
  return new URL(server)
}

export function findConnection(source: Source): Connection {
  const config = load(source)
  const server = choose(config, source.context)
  const cluster = config.getCurrentCluster()
  const user: User | null = config.getCurrentUser()
  const direct = server.protocol === 'https:' && !cluster?.proxyUrl
  return {
    server,
    trust() {
      try {
        const ca = bufferFromFileOrString(cluster?.caFile, cluster?.caData)?.toString()
        return { ca, serverName: cluster?.tlsServerName, insecure: cluster?.skipTLSVerify === true }
      } catch (error) {
        throw new JobError(`Cannot read the CA of ${server.origin}: ${firstLine(error)}.`)
      }
    },
    async credentials() {
      const options: Credentials = { headers: {} }
      try {
        await config.applyToHTTPSOptions(options)
        const token = user?.tokenFile && readFileSync(user.tokenFile, 'utf8').trim()
        if (token) options.headers.Authorization = `Bearer ${token}`
      } catch (error) {
        const text = `Cannot get the credentials for ${server.origin}: ${firstLine(error)}`
        throw new KubeError('unauthenticated', text)
      }
      // The library makes an agent for each call, which would cost a handshake each.
      if (direct) delete options.agent
      return options
    },
  }
}
