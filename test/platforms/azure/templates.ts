/** The pieces are JSON text, so that a case can mark their lines with comments. */
export const template = (resources, rest = '') => `{
"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
${rest}
"resources": [${resources}
]}`

export const parametersFile = (name, value, mark = '') => `{
"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentParameters.json#",
"parameters": { "${name}": { "value": "${value}" } } ${mark}
}`

/** `mark` follows the line that opens the resource, where a finding about an absent key lands. */
export const aksResource = ({
  top = '',
  properties = '',
  version = '2024-01-01',
  mark = '',
} = {}) => `
{ "type": "Microsoft.ContainerService/managedClusters", "name": "shop", ${mark}
"apiVersion": "${version}",
${top}
"properties": {
${properties}
}}`

export const aks = (options, rest) => template(aksResource(options), rest)

export const sku = (name, tier, mark = '') =>
  `"sku": { "name": "${name}", "tier": "${tier}" }, ${mark}`

export const loadBalancer = ({
  name = 'lb',
  top = '"sku": { "name": "Standard" },',
  frontend = '"publicIPAddress": { "id": "ip" }',
  probe = '"protocol": "Https", "port": 6443, "requestPath": "/readyz"',
  probeId = "[resourceId('Microsoft.Network/loadBalancers/probes', 'lb', 'ready')]",
  rule = '"backendPort": 6443',
  mark = '',
} = {}) => `
{ "type": "Microsoft.Network/loadBalancers", "name": "${name}",
${top}
"properties": {
"frontendIPConfigurations": [{ "name": "front", "properties": { ${frontend}
}}],
"probes": [{ "name": "ready", "properties": { ${probe}
}}],
"loadBalancingRules": [{ "name": "https", "properties": { ${mark}
"frontendIPConfiguration": { "id": "[concat(resourceGroup().id, '/frontendIPConfigurations/front')]" },
${probeId && `"probe": { "id": "${probeId}" },`}
${rule}
}}]}}`
