import type { Platform } from '../../engine/platform.js'

export const azure: Platform = { name: 'azure', rules: [] }
