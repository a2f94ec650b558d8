import type { Platform } from '../../engine/platform.js'

export const input: Platform = { name: 'input', rules: [] }
