import { InvalidArgumentError, Option, type Command } from 'commander'
import { didYouMean } from '../engine/suggest.js'

/** Ends a command's help with command lines, each under what it does. */
export function addExamples(
  command: Command,
  examples: readonly (readonly [line: string, purpose: string])[],
): Command {
  const entries = examples.map(([line, purpose]) => `  # ${purpose}\n  ${line}`)
  return command.addHelpText('after', `\nExamples:\n${entries.join('\n\n')}`)
}

/** An option with a fixed set of values, which suggests one for a slip. */
export function choiceOption(flags: string, help: string, choices: readonly string[]): Option {
  return new Option(flags, help).choices(choices).argParser((value) => oneOf(value, choices))
}

export function oneOf<T extends string>(value: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate === value)
  if (choice !== undefined) return choice
  throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.${didYouMean(value, choices)}`)
}
