import type { Field } from '../../syntax/field.js'

/**
 * The value of one flag in a ClusterConfiguration's `apiServer.extraArgs`, which is a map up to
 * v1beta3 and a list of names and values since. In a list the last entry wins.
 */
export function apiServerFlag(configuration: Field, name: string): Field {
  const flags = configuration.get('apiServer', 'extraArgs')
  const entry = flags.items().findLast((item) => item.get('name').value === name)
  return entry ? entry.get('value') : flags.get(name)
}
