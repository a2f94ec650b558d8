/** The path of every field in a value, with `[]` for the items of a list. */
export function fieldsOf(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`))
  if (value === null || typeof value !== 'object') return []
  return Object.entries(value).flatMap(([key, inner]) => {
    const field = path ? `${path}.${key}` : key
    return [field, ...fieldsOf(inner, field)]
  })
}

/** The path of every key that a JSON Schema names, with `*` for keys that the user chooses. */
export function keysOf(schema, path = '') {
  if (typeof schema !== 'object') return []
  const below = (key) => (path ? `${path}.${key}` : key)
  return [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [
      below(key),
      ...keysOf(inner, below(key)),
    ]),
    ...keysOf(schema.additionalProperties, below('*')),
    ...keysOf(schema.items, `${path}[]`),
    ...(schema.anyOf ?? []).flatMap((choice) => keysOf(choice, path)),
  ]
}
