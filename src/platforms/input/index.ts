import type { Platform } from '../../engine/platform.js'
import { template } from './rules/template.js'
import { unreadable } from './rules/unreadable.js'
import { waiverExpired } from './rules/waiver-expired.js'
import { waiverUnused } from './rules/waiver-unused.js'

/** Judges the run itself: what could not be read, and the waivers. */
export const input: Platform = {
  name: 'input',
  rules: [unreadable, template, waiverExpired, waiverUnused],
}
