import { readdirSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { JobError } from '../engine/job-error.js'
import { closest } from '../engine/suggest.js'
import { readFile, readStream } from './content.js'
import { reasonOf } from './file-error.js'
import { originOf, STANDARD_INPUT, type Content, type Input } from './input.js'
import { statOf, walk } from './walk.js'

/** The inputs that files, folders and `-` stand for, each once. */
export function listInputs(
  paths: readonly string[],
  isExcluded: (origin: string) => boolean,
): Input[] {
  const inputs = new Map<string, Input>()
  for (const input of paths.flatMap((path) => inputsAt(path, isExcluded))) {
    if (input.named || !inputs.has(input.origin)) inputs.set(input.origin, input)
  }
  return [...inputs.values()]
}

export function fileInput(origin: string, named: boolean): Input {
  return { origin, named, read: () => readFile(origin) }
}

function inputsAt(path: string, isExcluded: (origin: string) => boolean): Input[] {
  if (path === '-') return [streamInput(STANDARD_INPUT, () => readStream(0))]
  const origin = originOf(path)
  let stats
  try {
    stats = statSync(path)
  } catch (error) {
    throw new JobError(`Cannot read ${path}: ${reasonOf(error)}.${suggestion(path)}`)
  }
  if (stats.isDirectory()) return walk(origin, isExcluded).map((file) => fileInput(file, false))
  return [stats.isFile() ? fileInput(origin, true) : streamInput(origin, () => readFile(path))]
}

/** A pipe can be read only once. */
function streamInput(origin: string, read: () => Content): Input {
  let content: Content | undefined
  return { origin, named: true, read: () => (content ??= read()) }
}

function suggestion(path: string): string {
  const folder = dirname(path)
  const names = statOf(folder)?.isDirectory() ? readdirSync(folder) : []
  const name = closest(basename(path), names)
  return name && name !== basename(path)
    ? ` Did you mean ${join(folder, name)}?`
    : ' Check the path.'
}
