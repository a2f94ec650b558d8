import type { Platform } from '../../engine/platform.js'

export const terraform: Platform = { name: 'terraform', rules: [] }
