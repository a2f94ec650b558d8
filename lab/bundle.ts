import { join } from 'node:path'
import { outputOf, run } from './process.js'
import { scratchFolder } from './scratch.js'

let built: Promise<string> | undefined

async function build(): Promise<string> {
  const folder = scratchFolder()
  outputOf(await run(process.execPath, ['scripts/bundle.js', folder]))
  return join(folder, 'dist/fairlead.js')
}

/** The script that the image runs, built once for this process. */
export function bundledFairlead(): Promise<string> {
  return (built ??= build())
}
