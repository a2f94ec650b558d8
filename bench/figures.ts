import { readFileSync } from 'node:fs'

export const median = (numbers: number[]) =>
  numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)]

export const whole = (number: number) => Math.round(number).toLocaleString('en')

/** A process's resident memory in MB: `VmRSS` now, or `VmHWM` at its peak. */
export function memoryOf({ pid }: { pid: number }, field: 'VmRSS' | 'VmHWM'): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]) / 1024
}

/** In Markdown, as docs/performance.md has it. */
export function printTable(head: string[], rows: string[][]): void {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`)
  console.log(`${lines.join('\n')}\n`)
}
