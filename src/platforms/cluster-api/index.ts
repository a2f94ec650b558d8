import type { Platform } from '../../engine/platform.js'

export const clusterApi: Platform = { name: 'cluster-api', rules: [] }
