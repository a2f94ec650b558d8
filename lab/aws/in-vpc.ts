// Preloaded into a child with `--import in-vpc.js?dns=HOST:PORT&api=PORT`, it stands for the VPC.
// Names are looked up at the lab's server, port 443 of an address in the VPC leads to the API
// server on loopback, and nothing else leaves the machine.
import { Resolver } from 'node:dns/promises'
import { isIP, Socket } from 'node:net'

const settings = new URL(import.meta.url).searchParams
const nameServer = settings.get('dns') ?? ''
const apiPort = Number(settings.get('api'))

type Method = (this: unknown, ...args: unknown[]) => unknown

for (const method of ['resolve4', 'resolve6']) {
  const original = Reflect.get(Resolver.prototype, method) as Method
  Reflect.set(Resolver.prototype, method, function (this: Resolver, ...args: unknown[]): unknown {
    if (this.getServers()[0] !== nameServer) this.setServers([nameServer])
    return original.apply(this, args)
  })
}

const connect = Reflect.get(Socket.prototype, 'connect') as Method
Reflect.set(Socket.prototype, 'connect', function (this: Socket, ...args: unknown[]): unknown {
  // net.connect passes its arguments on as one array.
  const to = args.flat()[0] as { host?: string | null; port?: number | string }
  const host = to.host ?? 'localhost'
  if (isIP(host) && Number(to.port) === 443 && apiPort) {
    Object.assign(to, { host: '127.0.0.1', port: apiPort })
  } else if (!/^(localhost|::1|127(\.\d+){3})$/.test(host)) {
    const error = Object.assign(new Error(`${host} is outside the lab`), { code: 'ENETUNREACH' })
    process.nextTick(() => this.destroy(error))
    return this
  }
  return connect.apply(this, args)
})
