import { Unreadable, type Document, type Source } from '../engine/platform.js'
import type { Reading } from '../engine/reading.js'
import { parseJson } from '../syntax/json.js'
import { isRecord, subDocument } from '../syntax/object.js'
import { parseYaml } from '../syntax/yaml.js'

/** Reads one text into a run. Returns whether any platform recognised it. */
export async function readSource(reading: Reading, source: Source): Promise<boolean> {
  const unread = ({ at, message }: Unreadable): true => {
    reading.addUnread({ at, cause: message })
    return true
  }
  for (const platform of reading.platforms) {
    const format = platform.formats?.find((format) => format.recognises(source))
    if (!format) continue
    const read = await format.load()
    try {
      return reading.addParts(platform, read(source))
    } catch (error) {
      if (error instanceof Unreadable) return unread(error)
      throw error
    }
  }
  const parse = /^\s*[{[]/.test(source.text) ? parseJson : parseYaml
  return parse(source)
    .flatMap((result) =>
      result instanceof Unreadable
        ? unread(result)
        : itemsOf(result).map((document) => reading.addDocument(document)),
    )
    .includes(true)
}

function itemsOf(document: Document): Document[] {
  const { value } = document
  if (!isRecord(value) || value.kind !== 'List' || !Array.isArray(value.items)) return [document]
  return value.items.map((item, index) => subDocument(document, ['items', index], item))
}
