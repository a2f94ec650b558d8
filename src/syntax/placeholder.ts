/** $VAR, ${var}, $(cmd), {{ go }}, {% jinja %}, <% erb %>, <NAME> and __NAME__. */
const PLACEHOLDER = /\$[A-Za-z_{(]|\{\{|\{%|<%|<[\w .-]{1,80}>|__[A-Z][A-Z0-9_]{0,80}__/

/** Whether a tool or a person has yet to fill in part of this value. */
export function hasPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text)
}
