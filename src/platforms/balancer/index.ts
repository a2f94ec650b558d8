import type { Platform } from '../../engine/platform.js'

export const balancer: Platform = { name: 'balancer', rules: [] }
