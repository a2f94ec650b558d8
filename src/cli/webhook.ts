import type { Command } from 'commander'

export function addWebhook(program: Command): void {
  program.command('webhook')
}
