import * as yaml from 'js-yaml'

/** CloudFormation's `!Ref x` means `{Ref: x}`, and `!Sub x` means `{'Fn::Sub': x}`. */
export function functionOf(tag: string): string {
  return tag === '!Ref' || tag === '!Condition' ? tag.slice(1) : `Fn::${tag.slice(1)}`
}

const ANY_TAG = { matchByTagPrefix: true, identify: () => false }

/** Other tools' tags (`!vault`, `!reference`) take the same form, which no reader mistakes. */
const FUNCTION_TAGS = [
  yaml.defineScalarTag('!', {
    ...ANY_TAG,
    resolve: (text, _explicit, tag) => ({ [functionOf(tag)]: text }),
  }),
  yaml.defineSequenceTag('!', {
    ...ANY_TAG,
    create: (tag) => ({ tag, items: [] as unknown[] }),
    addItem: ({ items }, item) => void items.push(item),
    finalize: ({ tag, items }) => ({ [functionOf(tag)]: items }),
  }),
  yaml.defineMappingTag('!', {
    ...ANY_TAG,
    create: (tag) => ({ tag, entries: yaml.mapTag.create(tag) }),
    addPair: ({ entries }, key, value) => yaml.mapTag.addPair(entries, key, value),
    has: ({ entries }, key) => yaml.mapTag.has(entries, key),
    finalize: ({ tag, entries }): Record<string, unknown> => ({ [functionOf(tag)]: entries }),
    keys: (result) => Object.keys(result),
    get: (result, key) => result[String(key)],
  }),
]

/** kubectl passes over a `!!` tag that it has no use for, such as `!!set` or `!!python/str`. */
const IGNORED_TAGS = [
  yaml.defineScalarTag('tag:yaml.org,2002:', { ...ANY_TAG, resolve: (text) => text }),
  { ...yaml.seqTag, ...ANY_TAG, tagName: 'tag:yaml.org,2002:' },
  { ...yaml.mapTag, ...ANY_TAG, tagName: 'tag:yaml.org,2002:' },
]

/** As kubectl reads: merge keys, `yes` and `on` as booleans, no dates, and the last duplicate. */
export const LIKE_KUBECTL = {
  schema: yaml.CORE_SCHEMA.withTags(yaml.mergeTag, yaml.boolYaml11Tag, IGNORED_TAGS, FUNCTION_TAGS),
  json: true,
}

/** For our own configuration: `off` is a word, and a duplicate key is a mistake. */
export const STRICT = { schema: yaml.CORE_SCHEMA.withTags(yaml.mergeTag), json: false }

export type Dialect = typeof STRICT
