import { posix } from 'node:path'
import { folderOf } from '../../../engine/folders.js'
import { groupBy } from '../../../engine/group.js'
import type { Path, Place } from '../../../engine/types.js'
import { Field } from '../../../syntax/field.js'
import type { Expression, Member } from '../../../syntax/hcl-expression.js'
import type { Block } from '../../../syntax/hcl.js'
import { Declarations, type Declaration } from '../../balancer/declarations.js'
import type { TerraformSubject } from '../module.js'
import { subjectsOf } from '../subjects.js'
import { keptType } from '../types.js'
import { Evaluator } from './evaluate.js'
import type { HclFile } from './file.js'
import { movesIn, withMoves } from './moves.js'

/** The files of one folder are one module. */
export function linkFolders(files: readonly HclFile[]): TerraformSubject[] {
  const assigned = assignedVariables(files)
  return [...groupBy(files, ({ at }) => folderOf(at))].flatMap(([folder, own]) =>
    linkFolder(own, assigned.get(posix.join(folder, '.')) ?? new Set()),
  )
}

/** By folder, the variables whose default a .tfvars file or a calling module overrides. */
function assignedVariables(files: readonly HclFile[]): Map<string, Set<string>> {
  const assigned = new Map<string, Set<string>>()
  function assign(at: Place, path: string, names: Iterable<string>): void {
    const folder = posix.join(folderOf(at), path, '.')
    const all = assigned.get(folder) ?? new Set()
    for (const name of names) all.add(name)
    assigned.set(folder, all)
  }
  for (const { at, blocks, assigns } of files) {
    // Such files are often kept in a folder of their own, below the module.
    if (assigns) for (const path of ['.', '..']) assign(at, path, assigns)
    for (const { type, body } of blocks) {
      const source = body.get('source')?.value
      if (type !== 'module' || source?.is !== 'literal') continue
      if (String(source.value).startsWith('.')) assign(at, String(source.value), body.keys())
    }
  }
  return assigned
}

function linkFolder(files: readonly HclFile[], assigned: ReadonlySet<string>): TerraformSubject[] {
  const blocks = mergeOverrides(files)
  const evaluator = new Evaluator(namedValues(blocks, assigned))
  const fieldOf = ({ at, body }: Block): Field => {
    const place = (path: Path): Place =>
      placeIn({ at, value: { is: 'object', entries: body } }, path)
    const value = evaluator.entriesOf(body)
    return Field.root({
      origin: at.origin,
      value,
      place,
      placeInside: place,
      spelling: () => undefined,
    })
  }
  const ofType = (type: string): Block[] => blocks.filter((block) => block.type === type)

  const moves = movesIn(blocks)
  const declarations = ofType('resource').flatMap((block): Declaration[] => {
    const [type = ''] = block.labels
    const [id, body] = [block.labels.join('.'), fieldOf(block)]
    const count = body.get('count').value
    if (count === 0) return []
    const createsFirst = body.get('lifecycle', 0, 'create_before_destroy').value === true
    const repeated = body.get('for_each').present || (count !== undefined && count !== 1)
    const moved = moves.targets.has(id)
    return [
      { type: keptType(type) ?? type, id, body, repeated, moved, replacement: { createsFirst } },
    ]
  })
  const versions = [
    ...ofType('terraform').map((block) => fieldOf(block).get('required_providers', 0, 'azurerm')),
    ...ofType('provider')
      .filter(({ labels }) => labels[0] === 'azurerm')
      .map(fieldOf),
  ].map((provider) => provider.text() ?? provider.get('version').text())

  const subjects = subjectsOf({
    declarations: new Declarations(declarations),
    isPlan: false,
    avoidsHairpin: files.some(({ avoidsHairpin }) => avoidsHairpin),
    azurermVersion: versions.find(Boolean),
  })
  return withMoves(subjects, moves)
}

/** An override file's attributes replace those of the block with the same name. */
function mergeOverrides(files: readonly HclFile[]): Block[] {
  const isOverride = ({ at }: HclFile): boolean => /(^|[/_])override\.\w+$/.test(at.origin)
  const blocks = new Map<string | Block, Block>()
  for (const file of [...files.filter((f) => !isOverride(f)), ...files.filter(isOverride)]) {
    for (const block of file.blocks) {
      const key = block.labels.length > 0 ? [block.type, ...block.labels].join('.') : block
      const base = blocks.get(key)
      if (!base) blocks.set(key, block)
      else if (isOverride(file))
        blocks.set(key, { ...base, body: new Map([...base.body, ...block.body]) })
    }
  }
  return [...blocks.values()]
}

function namedValues(
  blocks: readonly Block[],
  assigned: ReadonlySet<string>,
): Map<string, Expression> {
  const named = new Map<string, Expression>()
  for (const { type, labels, body } of blocks) {
    const [name = ''] = labels
    const fallback = body.get('default')
    if (type === 'variable' && fallback && !assigned.has(name))
      named.set(`var.${name}`, fallback.value)
    if (type !== 'locals' && type !== 'resource') continue
    const owner = type === 'locals' ? 'local' : labels.join('.')
    for (const [key, { value }] of body) {
      // Classic balancers are referred to by name.
      if (name !== 'aws_elb' || key !== 'name') named.set(`${owner}.${key}`, value)
    }
  }
  return named
}

/** The deepest part of the path that is written out in the block itself. */
function placeIn(root: Member, path: Path): Place {
  let member = root
  for (const step of path) {
    const { value } = member
    const inList = value.is === 'list' ? value.items[Number(step)] : undefined
    const next = value.is === 'object' ? value.entries.get(String(step)) : inList
    if (!next) break
    member = next
  }
  return { ...member.at, path }
}
