// The least that a fastify webhook can do: parse the review, and admit it.
import { readFileSync } from 'node:fs'
import Fastify from 'fastify'

const { PORT, SSL_CERT_PATH, SSL_KEY_PATH } = process.env
const app = Fastify({
  https: { cert: readFileSync(SSL_CERT_PATH), key: readFileSync(SSL_KEY_PATH) },
})
app.post('/', ({ body: { apiVersion, kind, request } }) => ({
  apiVersion,
  kind,
  response: { uid: request.uid, allowed: true },
}))
await app.listen({ host: '127.0.0.1', port: Number(PORT) })
