import { once } from 'node:events'
import { connect, createServer, type Socket } from 'node:net'

/**
 * Passes connections to one port on to the pod that `choose` names, as kube-proxy or a node's
 * loopback would.
 */
export class Forwarder {
  readonly #sockets = new Set<Socket>()
  readonly #hosts = new Map<string, () => void>()

  constructor(
    readonly port: number,
    private readonly choose: () => string | undefined,
  ) {}

  async listen(host: string): Promise<void> {
    if (this.#hosts.has(host)) return
    const server = createServer((near) => this.#join(near))
    this.#hosts.set(host, () => server.close())
    await once(server.listen(this.port, host), 'listening')
  }

  /** Makes every client choose again. */
  dropConnections(): void {
    for (const socket of this.#sockets) socket.destroy()
  }

  stop(): void {
    for (const close of this.#hosts.values()) close()
    this.dropConnections()
  }

  #join(near: Socket): void {
    const host = this.choose()
    if (!host) {
      near.destroy()
      return
    }
    const far = connect({ host, port: this.port, noDelay: true })
    for (const socket of [near.setNoDelay(), far]) {
      this.#sockets.add(socket)
      socket.on('close', () => this.#sockets.delete(socket))
      socket.on('error', () => {
        near.destroy()
        far.destroy()
      })
    }
    near.pipe(far).pipe(near)
  }
}
