import type { Rule } from '../../engine/types.js'

export const probeRules: readonly Rule[] = []
