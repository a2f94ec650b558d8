import type { Platform } from '../../engine/platform.js'
import type { VrrpInstance } from './instance.js'

/** Only reads. The vip platform finds the instances that hold the API's address, and judges them. */
export const keepalived: Platform<VrrpInstance, VrrpInstance> = {
  name: 'keepalived',
  formats: [
    {
      name: 'keepalived.conf',
      // One that is indented throughout is quoted in some other file, such as a ConfigMap.
      recognises: ({ origin, text }) =>
        /^[ \t]{0,16}vrrp_instance[ \t]+\S/m.test(text) &&
        /^(global_defs|vrrp_\w+)\b/m.test(text) &&
        !/\.(md|rst|adoc|sh|ya?ml)$/.test(origin),
      load: async () => (await import('./read.js')).readKeepalived,
    },
  ],
  link: (instances) => instances,
  rules: [],
}
