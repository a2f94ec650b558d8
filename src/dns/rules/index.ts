import type { Rule } from '../../engine/types.js'

export const dnsRules: readonly Rule[] = []
