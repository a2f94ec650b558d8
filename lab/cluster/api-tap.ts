import { once } from 'node:events'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { Agent, createServer, request, type Server } from 'node:https'
import type { AddressInfo } from 'node:net'
import { pipeline } from 'node:stream'
import type { ControlPlane } from '../control-plane/index.js'

export interface ApiCall {
  pod: string
  container: string
  method: string
  path: string
  status: number
  /** It was no read and no dry run, and it was accepted. */
  wrote: boolean
}

/** Stands between the containers and the API server, so that a test sees what each one does. */
export class ApiTap {
  readonly calls: ApiCall[] = []
  /** Runs once a write has landed, and before its author hears so. */
  onWrite?: (call: ApiCall) => void
  readonly #agent: Agent

  static async start(plane: ControlPlane): Promise<ApiTap> {
    const keys = await plane.authority.issue({ commonName: 'tap', names: ['127.0.0.1'] })
    const server = createServer(keys)
    await once(server.listen(0, '127.0.0.1'), 'listening')
    return new ApiTap(plane, server)
  }

  private constructor(
    private readonly plane: ControlPlane,
    private readonly server: Server,
  ) {
    this.#agent = new Agent({ keepAlive: true, ca: plane.authority.cert })
    // As long as the API server's.
    server.keepAliveTimeout = 90_000
    server.on('request', (incoming, outgoing) => this.#relay(incoming, outgoing))
  }

  /** The server for one container's kubeconfig. */
  urlFor(pod: string, container: string): string {
    return `https://127.0.0.1:${(this.server.address() as AddressInfo).port}/${pod}/${container}`
  }

  stop(): void {
    this.server.close().closeAllConnections()
    this.#agent.destroy()
  }

  #relay(incoming: IncomingMessage, outgoing: ServerResponse): void {
    const { method = '', headers } = incoming
    const [, pod = '', container = '', ...rest] = (incoming.url ?? '').split('/')
    const url = new URL(`/${rest.join('/')}`, this.plane.url)
    const upstream = request(url, { method, headers, agent: this.#agent }, (answer) => {
      const status = answer.statusCode ?? 0
      const wrote = method !== 'GET' && !url.searchParams.has('dryRun') && status < 300
      const call = { pod, container, method, path: url.pathname, status, wrote }
      this.calls.push(call)
      if (wrote) this.onWrite?.(call)
      outgoing.writeHead(status, answer.headersDistinct)
      pipeline(answer, outgoing, () => undefined)
    })
    upstream.on('error', () => outgoing.destroy())
    incoming.pipe(upstream)
  }
}
