import type { Platform } from '../../engine/platform.js'

export const cloudFormation: Platform = { name: 'cloudformation', rules: [] }
