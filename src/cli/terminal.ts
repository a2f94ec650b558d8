import picocolors from 'picocolors'
import { printableLines } from '../report/printable.js'
import type { View } from '../report/report.js'

/** Colour and width for standard output. picocolors's own guess would colour every pipe in CI. */
export function terminal(): Pick<View, 'colors' | 'width'> {
  const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env
  const { isTTY, columns } = process.stdout as Partial<NodeJS.WriteStream>
  const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : isTTY === true && TERM !== 'dumb'
  return {
    colors: picocolors.createColors(wanted && !NO_COLOR),
    width: columns || Number(COLUMNS) || undefined,
  }
}

/** Says something that is no part of the result. */
export function tell(message: string): void {
  process.stderr.write(`fairlead: ${printableLines(message)}\n`)
}
