import { readFile } from 'node:fs/promises'
import { createSecureContext } from 'node:tls'
import { JobError } from '../../engine/job-error.js'
import { certificatesIn, isKeyOf } from './pem.js'
import type { CertificateSource } from './source.js'

/**
 * A certificate that something else renews. The files are read again and again by their paths,
 * because Kubernetes updates a mounted Secret by swapping a symlink, which a file watch misses.
 */
export function certificateFiles(certFile: string, keyFile: string): CertificateSource {
  return {
    intervalMs: 1000,
    async current(report) {
      const cert = await read(certFile, '--tls-cert')
      const key = await read(keyFile, '--tls-key')
      const [leaf] = certificatesIn(cert)
      if (!leaf) throw new JobError(`${certFile} holds no PEM certificate. Check --tls-cert.`)
      if (!isKeyOf(leaf, key)) {
        throw new JobError(
          `${keyFile} is not the key of ${certFile}. Give --tls-key that key, in PEM and with no passphrase.`,
        )
      }
      try {
        createSecureContext({ cert, key })
      } catch (error) {
        const cause = (error as Error).message
        throw new JobError(`${certFile} cannot be served (${cause}). Have it issued again.`)
      }
      if (Date.parse(leaf.validTo) < Date.now()) {
        report(new JobError(`${certFile} ended on ${leaf.validTo}. Have it issued again.`))
      }
      return { cert, key }
    },
  }
}

async function read(file: string, flag: string): Promise<string> {
  try {
    return await readFile(file, 'utf8')
  } catch (error) {
    throw new JobError(`Cannot read ${file} (${(error as Error).message}). Check ${flag}.`)
  }
}
