import type { Platform } from '../../engine/platform.js'

export const tunnel: Platform = { name: 'tunnel', rules: [] }
