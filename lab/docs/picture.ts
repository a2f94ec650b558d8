import { equalNamesSpec, flaggedSpec, kopsSpec } from '../kops-spec.js'
import { runFairlead } from '../process.js'
import { Repository } from '../repository.js'

const COLUMNS = 92
const [CELL_WIDTH, LINE_HEIGHT, MARGIN] = [8.4, 20, 20]
const [BACKGROUND, FOREGROUND, DIM] = ['#0d1117', '#e6edf3', '#8b949e']
const COLORS: Record<string, string> = {
  31: '#ff7b72',
  32: '#7ee787',
  33: '#e3b341',
  34: '#79c0ff',
  36: '#56d4dd',
}

/** docs/check.svg: what a real run prints for a change that turns useForInternalApi on. */
export async function picture(): Promise<string> {
  const repository = Repository.with({
    'clusters/legacy.yaml': equalNamesSpec('legacy.example.com'),
    'clusters/prod.yaml': kopsSpec('prod.example.com'),
    'clusters/staging.yaml': kopsSpec('staging.example.com'),
  })
  repository.git('switch', '--create', 'change')
  repository.commit({ 'clusters/prod.yaml': flaggedSpec('prod.example.com') })
  const args = ['check', '--base', 'main']
  const env = { FORCE_COLOR: '1', NO_COLOR: undefined, COLUMNS: String(COLUMNS) }
  const { stdout, stderr, status } = await runFairlead(args, { cwd: repository.folder, env })
  if (status !== 1) throw new Error(`The change was meant to fail:\n${stdout}${stderr}`)
  return svg([`$ fairlead ${args.join(' ')}`, '', ...stdout.trimEnd().split('\n')])
}

function svg(lines: readonly string[]): string {
  const width = Math.ceil(COLUMNS * CELL_WIDTH + 2 * MARGIN)
  const height = lines.length * LINE_HEIGHT + 2 * MARGIN
  const rows = lines.map((line, row) => {
    const y = MARGIN + row * LINE_HEIGHT + 14
    return `<text x="${MARGIN}" y="${y}" xml:space="preserve">${spans(line)}</text>`
  })
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" role="img" fill="${FOREGROUND}" font-size="14" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace">`,
    '<title>fairlead check fails a change that turns useForInternalApi on</title>',
    `<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>`,
    ...rows,
    '</svg>\n',
  ].join('\n')
}

/** Follows the few colour codes that the report uses. */
function spans(line: string): string {
  let [color, intensity]: (string | undefined)[] = []
  return line
    .split('\u001b')
    .map((piece) => {
      const [, code = '', text = ''] = /^(?:\[(\d+)m)?(.*)/.exec(piece) ?? []
      if (code.startsWith('3')) color = COLORS[code]
      else if (code) intensity = code
      const fill = color ?? (intensity === '2' ? DIM : FOREGROUND)
      const weight = intensity === '1' ? ' font-weight="bold"' : ''
      const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')
      return text && `<tspan fill="${fill}"${weight}>${escaped}</tspan>`
    })
    .join('')
}
