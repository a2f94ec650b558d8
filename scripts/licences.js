import * as fs from 'node:fs'
import { join } from 'node:path'
import { root } from './root.js'

/** The licences of the packages in an esbuild bundle, most of which ask to travel with their code. */
export function licencesOf({ inputs }) {
  const packageOf = (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]
  const packages = new Set(Object.keys(inputs).map(packageOf).filter(Boolean))
  const entries = [...packages].sort().map((path) => {
    const read = (file) => fs.readFileSync(join(root, path, file), 'utf8')
    const { name, version, license } = JSON.parse(read('package.json'))
    const files = fs
      .readdirSync(join(root, path))
      .filter((file) => /^(licen[sc]e|notice)/i.test(file))
    return [`# ${name} ${version} (${license})`, ...files.map(read)].join('\n\n')
  })
  return entries.join('\n\n')
}
