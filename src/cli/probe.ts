import type { Command } from 'commander'

export function addProbe(program: Command): void {
  program.command('probe')
}
