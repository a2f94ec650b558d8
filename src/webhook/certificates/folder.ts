import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { JobError } from '../../engine/job-error.js'
import { certificateOf, isForeign, KEYRING_FILES, renew, type Keyring } from './renewal.js'
import type { CertificateSource } from './source.js'

const OTHERWISE = 'give --tls-cert and --tls-key'

/** A CA and a leaf of fairlead's own in a folder, for use without a cluster. */
export function certificateFolder(folder: string, hosts: readonly string[]): CertificateSource {
  return {
    intervalMs: 1000,
    async current() {
      const keyring = await read(folder).catch(explain(`read ${folder}`))
      if (isForeign(keyring)) {
        throw new JobError(
          `${folder} holds certificates that fairlead did not make. Move them away, or ${OTHERWISE}.`,
        )
      }
      const renewed = await renew(keyring, { hosts, now: Date.now(), trusted: true })
      if (renewed) await write(folder, renewed).catch(explain(`write to ${folder}`))
      return certificateOf(renewed ?? keyring)
    },
  }
}

async function read(folder: string): Promise<Keyring> {
  const keyring: Partial<Keyring> = {}
  // The reverse of the order of writing, so that a keyring half written never looks foreign.
  for (const file of KEYRING_FILES.toReversed()) {
    keyring[file] = await readFile(join(folder, file), 'utf8').catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return ''
      throw error
    })
  }
  return keyring as Keyring
}

async function write(folder: string, keyring: Keyring): Promise<void> {
  const isNew = await mkdir(folder, { recursive: true })
  // The folder may lie in the user's own repository.
  if (isNew) await writeFile(join(folder, '.gitignore'), '*\n')
  for (const file of KEYRING_FILES) {
    const draft = join(folder, `${file}.${process.pid}`)
    await writeFile(draft, keyring[file], { mode: file.endsWith('.key') ? 0o600 : 0o644 })
    await rename(draft, join(folder, file))
  }
}

function explain(action: string): (error: unknown) => never {
  return (error) => {
    const cause = (error as Error).message
    throw new JobError(`Cannot ${action} (${cause}). Run it from another folder, or ${OTHERWISE}.`)
  }
}
