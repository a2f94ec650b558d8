import { outputOf, runFairlead } from '../../lab/process.js'

/** The entries under one heading of a help text, each joined into one line. */
function section(help, heading) {
  const [, body = ''] = new RegExp(`^${heading}:\\n([^]*?)(\\n\\n|$(?![^]))`, 'm').exec(help) ?? []
  return body
    .replace(/\n {3,}/g, '  ')
    .split('\n')
    .filter(Boolean)
    .map((line) => line.trim())
}

function flagsIn(entry) {
  const [usage] = entry.split('  ')
  const [, choices = ''] = /\(choices:((?:\s+"[^"]+",?)+)/.exec(entry) ?? []
  const values = [...choices.matchAll(/"([^"]+)"/g)].map(([, value]) => `=${value}`)
  return usage.match(/(?<!\S)--?[\w-]+/g).flatMap((flag) => ['', ...values].map((v) => flag + v))
}

/** Each command with its flags, and their values where those are a fixed set, as --help has them. */
export async function commandLine(path = []) {
  const help = outputOf(await runFairlead([...path, '--help']))
  const below = section(help, 'Commands')
    .map((entry) => entry.split(' ')[0])
    .filter((name) => name !== 'help')
  const flags = section(help, 'Options')
    .flatMap(flagsIn)
    .filter((flag) => flag !== '-h' && flag !== '--help')
  const commands = { [['fairlead', ...path].join(' ')]: flags }
  for (const name of below) Object.assign(commands, await commandLine([...path, name]))
  return commands
}
