import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const require = createRequire(import.meta.url)

/** A file that ships with fairlead, wherever the build has put the calling module. */
export function shippedFile(...path: string[]): string {
  return join(dirname(require.resolve('fairlead/package.json')), ...path)
}

export function version(): string {
  return (require('fairlead/package.json') as { version: string }).version
}
