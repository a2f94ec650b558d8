import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs'
import { startsLikeJson } from '../syntax/json.js'
import { LIMITS, tooLarge } from '../syntax/limits.js'
import { decode } from './decode.js'
import { reasonOf } from './file-error.js'
import type { Content } from './input.js'

/** Enough to tell what a file is. */
const HEAD_BYTES = 64 * 1024

export function contentOf(bytes: Buffer): Content {
  return refusal(bytes.length, () => bytes.subarray(0, HEAD_BYTES)) ?? decoded(bytes)
}

export function readFile(path: string): Content {
  try {
    const file = openSync(path, 'r')
    try {
      const stats = fstatSync(file)
      if (!stats.isFile()) return readStream(file)
      return refusal(stats.size, () => readHead(file)) ?? decoded(readFileSync(file))
    } finally {
      closeSync(file)
    }
  } catch (error) {
    return { text: '', fault: reasonOf(error), unopened: true }
  }
}

/** A pipe has no size to ask for, so it is read only until it passes the limit. */
export function readStream(descriptor: number): Content {
  const buffer = Buffer.allocUnsafe(HEAD_BYTES)
  const chunks: Buffer[] = []
  let [size, limit] = [0, LIMITS.otherBytes]
  for (let count; (count = readSome(descriptor, buffer)) > 0;) {
    chunks.push(Buffer.from(buffer.subarray(0, count)))
    size += count
    if (size <= limit) continue
    const refused = refusal(size, () => Buffer.concat(chunks, HEAD_BYTES))
    if (refused) return refused
    limit = LIMITS.jsonBytes
  }
  return decoded(Buffer.concat(chunks))
}

function refusal(size: number, head: () => Buffer): Content | undefined {
  if (size <= LIMITS.otherBytes) return undefined
  const { text } = decoded(head())
  const limit = startsLikeJson(text) ? LIMITS.jsonBytes : LIMITS.otherBytes
  return size > limit ? { text, fault: tooLarge(limit) } : undefined
}

function decoded(bytes: Buffer): Content {
  const text = decode(bytes)
  return text === undefined ? { text: '', fault: 'it is not text in UTF-8 or UTF-16' } : { text }
}

function readHead(file: number): Buffer {
  const head = Buffer.alloc(HEAD_BYTES)
  readSync(file, head, 0, HEAD_BYTES, 0)
  return head
}

function readSome(descriptor: number, buffer: Buffer): number {
  for (;;) {
    try {
      return readSync(descriptor, buffer)
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      // Windows ends a pipe with an error, and a parent may hand over one that does not block.
      if (code === 'EOF') return 0
      if (code !== 'EAGAIN') throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
    }
  }
}
