import 'reflect-metadata'
import { KeyObject, webcrypto } from 'node:crypto'
import { isIP } from 'node:net'
import * as x509 from '@peculiar/x509'

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' }
const DAY = 86_400_000

/** Both in PEM. */
export interface KeyPair {
  cert: string
  key: string
}

export interface Subject {
  /** To the API server, the user's name. */
  commonName: string
  groups?: readonly string[]
  /** The DNS names and addresses that it serves. */
  names?: readonly string[]
  notAfter?: Date
}

export interface Authority {
  cert: string
  /** A certificate that is good for a server and for a client. */
  issue(subject: Subject): Promise<KeyPair>
}

function newKeys() {
  return webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify'])
}

function validity(notAfter = new Date(Date.now() + 365 * DAY)) {
  return { notBefore: new Date(Date.now() - 365 * DAY), notAfter }
}

function leafExtensions(names: readonly string[]): x509.Extension[] {
  const { serverAuth, clientAuth } = x509.ExtendedKeyUsage
  const usage = new x509.ExtendedKeyUsageExtension([serverAuth, clientAuth])
  if (names.length === 0) return [usage]
  const alternatives = names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }) as const)
  return [usage, new x509.SubjectAlternativeNameExtension(alternatives)]
}

export async function createAuthority(name = 'kubernetes-ca'): Promise<Authority> {
  const authorityKeys = await newKeys()
  const authority = await x509.X509CertificateGenerator.createSelfSigned({
    ...validity(),
    name: [{ CN: [name] }],
    keys: authorityKeys,
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  })

  return {
    cert: `${authority.toString('pem')}\n`,
    async issue({ commonName, groups = [], names = [], notAfter }) {
      const { publicKey, privateKey } = await newKeys()
      const certificate = await x509.X509CertificateGenerator.create({
        ...validity(notAfter),
        subject: [...groups.map((group) => ({ O: [group] })), { CN: [commonName] }],
        issuer: authority.subjectName,
        publicKey,
        signingKey: authorityKeys.privateKey,
        signingAlgorithm: ALGORITHM,
        extensions: leafExtensions(names),
      })
      const key = KeyObject.from(privateKey).export({ type: 'pkcs8', format: 'pem' })
      return { cert: `${certificate.toString('pem')}\n`, key: key.toString() }
    },
  }
}
