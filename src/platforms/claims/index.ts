import type { Platform } from '../../engine/platform.js'

export const claims: Platform = { name: 'claims', rules: [] }
