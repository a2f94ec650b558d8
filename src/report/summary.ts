import type { Finding, Severity } from '../engine/types.js'
import type { FileCounts, Report, Strip } from './report.js'

/** The severities count new findings only, so the five numbers add up to all findings. */
export interface Summary {
  errors: number
  warnings: number
  notes: number
  existing: number
  waived: number
  files?: FileCounts
}

export function summaryOf({ findings, files }: Report): Summary {
  const count = (status: Finding['status'], severity?: Severity): number =>
    findings.filter((one) => one.status === status && (!severity || one.severity === severity))
      .length
  return {
    errors: count('new', 'error'),
    warnings: count('new', 'warning'),
    notes: count('new', 'note'),
    existing: count('existing'),
    waived: count('waived'),
    files,
  }
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`
}

/** "2 errors, 1 warning, 3 existing." */
export function describeFindings({ errors, warnings, notes, existing, waived }: Summary): string {
  const none = existing + waived > 0 ? 'No new errors or warnings' : 'No errors or warnings'
  const parts = [
    errors + warnings === 0 && none,
    errors > 0 && plural(errors, 'error'),
    warnings > 0 && plural(warnings, 'warning'),
    notes > 0 && plural(notes, 'note'),
    existing > 0 && `${existing} existing`,
    waived > 0 && `${waived} waived`,
  ]
  return `${parts.filter(Boolean).join(', ')}.`
}

export function describeFiles({ judged, skipped, notJudged }: FileCounts): string {
  return `${plural(judged, 'file')} judged, ${skipped} skipped, ${notJudged} not judged.`
}

export function describeRun(report: Report): string {
  const findings = describeFindings(summaryOf(report))
  return report.files ? `${findings} ${describeFiles(report.files)}` : findings
}

export function describeStrip({ subject, annotation, names }: Strip): string {
  return `The webhook would strip ${names.join(', ')} from ${annotation} on ${subject}.`
}
