import type { Finding } from '../engine/types.js'
import { printable, printableLines } from './printable.js'
import { fails, locationOf, type FailOn, type Report } from './report.js'
import { describeRun, describeStrip } from './summary.js'

/** One test case a finding: failed if it fails the run, and skipped if not. */
export function junit(report: Report): string {
  const { findings, failOn, strips = [] } = report
  const failures = findings.filter((finding) => fails(finding, failOn)).length
  // CI systems take a suite without a case for a broken run.
  const cases =
    findings.length > 0
      ? findings.map((finding) => testCase(finding, failOn))
      : ['    <testcase classname="fairlead" name="no findings"/>']
  const counts = `name="fairlead" tests="${cases.length}" failures="${failures}" errors="0"`
  const output = [...strips.map(describeStrip), describeRun(report)].map(printable).join('\n')
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    `  <testsuite ${counts} skipped="${findings.length - failures}">`,
    ...cases,
    `    <system-out>${xml(output)}</system-out>`,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n')
}

function testCase(finding: Finding, failOn: FailOn): string {
  const { rule, severity, status, subject, key, message, remedy, at } = finding
  const quoted = (text: string): string => `"${xml(printable(text))}"`
  const name = key === undefined ? subject : `${subject} (${key})`
  const detail = `${printable(`${locationOf(at)}: ${message}`)}\nFix: ${printableLines(remedy)}`
  const outcome = fails(finding, failOn)
    ? `<failure type="${severity}" message=${quoted(message)}>${xml(detail)}</failure>`
    : `<skipped message=${quoted(`${status} ${severity}: ${message}`)}/>`
  return [
    `    <testcase classname="${rule}" name=${quoted(name)} file=${quoted(at.origin)}>`,
    `      ${outcome}`,
    '    </testcase>',
  ].join('\n')
}

function xml(text: string): string {
  return text.replace(/[&<>"'\n]/g, (character) => `&#${character.charCodeAt(0)};`)
}
