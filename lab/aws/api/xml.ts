/** An array repeats its element, and an undefined value leaves the element out. */
export function toXml(elements: object): string {
  return Object.entries(elements)
    .flatMap(([name, value]: [string, unknown]) =>
      [value].flat().map((item) => (item === undefined ? '' : `<${name}>${inner(item)}</${name}>`)),
    )
    .join('')
}

function inner(value: unknown): string {
  if (typeof value === 'object' && value !== null) return toXml(value)
  return String(value).replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`)
}
