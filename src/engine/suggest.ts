import { distance } from 'fastest-levenshtein'

/** The candidate that `word` is most likely a slip for, if any is near enough. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase()
  let best: string | undefined
  let shortest = Math.max(2, Math.floor(typed.length / 3)) + 1
  for (const candidate of candidates) {
    const whole = candidate.toLowerCase()
    // People leave out the family of a rule: "hairpin" for "lb/hairpin".
    const last = whole.slice(whole.lastIndexOf('/') + 1)
    const cutShort = typed.length > 3 && whole.startsWith(typed) ? 2 : Infinity
    const edits = Math.min(distance(typed, whole), distance(typed, last) + 0.5, cutShort)
    if (edits >= shortest) continue
    best = candidate
    shortest = edits
  }
  return best
}

/** A sentence to append to a complaint, with its leading space, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const match = closest(word, candidates)
  return match === undefined ? '' : ` Did you mean ${match}?`
}
