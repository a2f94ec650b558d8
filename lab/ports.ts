import { randomInt } from 'node:crypto'
import { createServer } from 'node:net'

const given = new Set<number>()

function canListen(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer()
    server.once('error', () => resolve(false))
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)))
  })
}

/**
 * For a program that cannot listen on port 0. It lies below the kernel's ephemeral range, so that
 * no outgoing connection takes it before the program starts, or while it restarts.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(12_000, 32_000)
    if (given.has(port)) continue
    given.add(port)
    if (await canListen(port)) return port
  }
}
