import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createRequire } from 'node:module'

interface Question {
  name: string
  type: string
}

// The package has no types.
const packet = createRequire(import.meta.url)('dns-packet') as {
  decode(bytes: Buffer): { id: number; questions: [Question] }
  encode(message: object): Buffer
}

const RESPONSE_CODE = { ok: 0, failure: 2, 'no such name': 3 }

export interface NameServer {
  /** `127.0.0.1:PORT`, for `Resolver.setServers`. */
  address: string
  close(): Promise<void>
}

/** A DNS server on loopback. `lookUp` gives all the addresses of a name, IPv4 and IPv6. */
export async function startNameServer(
  lookUp: (name: string) => readonly string[] | 'failure',
): Promise<NameServer> {
  const socket = createSocket('udp4').on('message', (bytes, sender) => {
    const { id, questions } = packet.decode(bytes)
    const [{ name, type }] = questions
    const found = lookUp(name.toLowerCase())
    const outcome = found === 'failure' ? found : found.length > 0 ? 'ok' : 'no such name'
    const answers = (found === 'failure' ? [] : found)
      .filter((address) => type === (address.includes(':') ? 'AAAA' : 'A'))
      .map((data) => ({ name, type, ttl: 0, data }))
    const reply = { type: 'response', id, flags: RESPONSE_CODE[outcome], questions, answers }
    socket.send(packet.encode(reply), sender.port, sender.address)
  })
  await once(socket.bind(0, '127.0.0.1'), 'listening')
  return {
    address: `127.0.0.1:${socket.address().port}`,
    close: () => new Promise((resolve) => socket.close(resolve)),
  }
}
