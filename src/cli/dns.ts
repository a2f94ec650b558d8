import type { Command } from 'commander'

export function addDns(program: Command): void {
  program.command('dns')
}
