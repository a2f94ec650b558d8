import type { Platform } from '../../engine/platform.js'

export const vip: Platform = { name: 'vip', rules: [] }
