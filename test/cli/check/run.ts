import { runFairlead } from '../../../lab/process.js'

/** Runs the built `fairlead check` in a folder. `found` has one short line for each error and warning. */
export async function check(cwd, args = [], options = {}) {
  const result = await runFairlead(['check', '--format', 'json', ...args], { cwd, ...options })
  const report = result.stdout ? JSON.parse(result.stdout) : undefined
  const found = report?.findings
    .filter(({ severity }) => severity !== 'note')
    .map(({ status, rule, file, line }) => `${status} ${rule} ${file}:${line}`)
  return { ...result, report, found, files: report?.summary.files }
}
