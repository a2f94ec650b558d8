import type { Platform } from '../../engine/platform.js'

export const proxies: Platform = { name: 'proxies', rules: [] }
