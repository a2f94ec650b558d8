import { aksClusters } from './aks.js'
import { awsBalancers } from './aws.js'
import { azureGateways } from './azure-gateway.js'
import { azureBalancers } from './azure.js'
import type { Module, TerraformSubject } from './module.js'

export function subjectsOf(module: Module): TerraformSubject[] {
  return [awsBalancers, azureBalancers, azureGateways, aksClusters].flatMap<TerraformSubject>(
    (read) => read(module),
  )
}
