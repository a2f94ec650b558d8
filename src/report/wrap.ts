const WIDEST = 100

/**
 * Indents a text and folds its prose to the terminal's width. A line that is itself indented is
 * a command or a snippet, and stays whole so that it can be copied.
 */
export function wrap(text: string, indent: string, width: number | undefined): string {
  const room = Math.max(Math.min(width ?? Infinity, WIDEST) - indent.length - 1, 30)
  const fold = new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S+`, 'g')
  return text
    .split('\n')
    .flatMap((line) => (width && /^\S/.test(line) ? (line.match(fold) ?? []) : line))
    .map((line) => line && indent + line)
    .join('\n')
}
