import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import { LIMITS } from '../src/syntax/limits.js'
import { kopsSpec } from './kops-spec.js'
import { folderWith } from './repository.js'

const SPEC = kopsSpec('a.example.com')
const JSON_START = '{"apiVersion": "kops.k8s.io/v1alpha2", "kind": "Cluster", "spec": '

const nineTimes = (level: number): string =>
  `a${level + 1}: &a${level + 1} [${Array<string>(9).fill(`*a${level}`).join(', ')}]\n`

/** A folder with one file past each limit, all of which look like kOps specs. */
export function filesPastLimits(): string {
  const folder = folderWith({
    'aliases.yaml': `${SPEC}a0: &a0 x\n${Array.from({ length: 10 }, (_, level) => nineTimes(level)).join('')}`,
    'deep.json': JSON_START + '['.repeat(1_000_000),
    'deep.yaml': `${SPEC}x: ${'['.repeat(1_000_000)}`,
    'large.json': JSON_START.padEnd(100_000),
    'large.yaml': SPEC.padEnd(100_000),
    'values.json': `${JSON_START}[${'0,'.repeat(LIMITS.jsonValues)}0]}`,
    'values.yaml': `${SPEC}x: [${'0,'.repeat(LIMITS.yamlValues)}0]`,
  })
  // These grow by a hole, which takes no room on the disk.
  truncateSync(join(folder, 'large.json'), LIMITS.jsonBytes + 1)
  truncateSync(join(folder, 'large.yaml'), LIMITS.otherBytes + 1)
  return folder
}
