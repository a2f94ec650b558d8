/** A piece of Go, Jinja, ERB or Terraform template in a configuration file. */
export interface TemplateTag {
  /** `value` stands for text, `branch` and `loop` open a region, and `end` closes one. */
  role: 'value' | 'branch' | 'loop' | 'end' | 'silent'
  /** The offset after it, or -1 if it is never closed. */
  end: number
}

const CLOSERS: Record<string, string | undefined> = {
  '{{': '}}',
  '{%': '%}',
  '<%': '%>',
  '${': '}',
  '%{': '}',
}

/** haproxy's log formats hold `%{+Q}`, `{%hr}` and `<%ci>`, which open nothing. */
const OPENING =
  /^(\{\{|\$\{|\{%[-+]?(\s|if|for|e[ln])|<%[-=#\s]|%\{~?\s*(if|else|endif|for|endfor)\b)/

export function templateTagAt(text: string, offset: number): TemplateTag | undefined {
  const opener = text.slice(offset, offset + 2)
  const closer = CLOSERS[opener]
  if (closer === undefined || !OPENING.test(text.slice(offset, offset + 16))) return undefined
  const close = text.indexOf(closer, offset + 2)
  if (close < 0) return { role: 'value', end: -1 }
  return { role: roleOf(opener, text.slice(offset + 2, close)), end: close + closer.length }
}

function roleOf(opener: string, inside: string): TemplateTag['role'] {
  if (opener === '${' || (opener === '<%' && inside.startsWith('='))) return 'value'
  const code = inside.replace(/^[-+~\s]+/, '')
  if (/^(end(if|for|with)?\b|\})/.test(code)) return 'end'
  if (/^(if|unless|with)\b/.test(code)) return 'branch'
  if (/^(for|range)\b/.test(code) || (opener === '<%' && /\.each|\bdo\b/.test(code))) return 'loop'
  if (opener === '{{') return /^(else\b|\/\*|\$\w+ *:?=)/.test(code) ? 'silent' : 'value'
  return /^include\b/.test(code) ? 'value' : 'silent'
}
