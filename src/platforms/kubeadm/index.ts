import type { Platform } from '../../engine/platform.js'

export const kubeadm: Platform = { name: 'kubeadm', rules: [] }
