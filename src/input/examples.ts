import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { shippedFile } from '../engine/installation.js'
import { readFile } from './content.js'

export interface Example {
  /** `before` is the base of a change, and `config` the fairlead.yaml that all of them run with. */
  role: 'config' | 'before' | 'bad' | 'good'
  /** Its path under the rule's folder. */
  file: string
  text: string
}

const ROLES = { fairlead: 'config', before: 'before', bad: 'bad', good: 'good' } as const

/** The files under examples/<rule id>/, in the order in which they tell the story. */
export function examplesOf(ruleId: string): Example[] {
  const folder = shippedFile('examples', ruleId)
  if (!existsSync(folder)) return []
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()
  return Object.entries(ROLES).flatMap(([stem, role]) =>
    files
      .filter((file) => file.split(/[./\\]/)[0] === stem)
      .map((file) => ({ role, file, text: readFile(join(folder, file)).text }))
      .filter(({ text }) => text !== ''),
  )
}
