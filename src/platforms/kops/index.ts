import type { Platform } from '../../engine/platform.js'

export const kops: Platform = { name: 'kops', rules: [] }
