const HOSTS_ENTRY =
  /127\.0\.0\.1(?!\s+(localhost|\$\(hostname|\$\{?HOSTNAME))[^\n]{0,200}\/etc\/hosts/
const DNAT = /-j\s+(DNAT|REDIRECT)\b/

/** Whether user data sends a node's calls to the endpoint to its own API server. */
export function avoidsHairpin(script: string): boolean {
  return HOSTS_ENTRY.test(script) || DNAT.test(script)
}
