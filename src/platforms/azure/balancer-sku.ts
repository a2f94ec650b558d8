import type { Fact, Subject } from '../../engine/types.js'

/** The sku of an Azure balancer that a cluster depends on. Stack Hub, which has only Basic, has none. */
export interface BalancerSku extends Subject {
  kind: 'azure-balancer-sku'
  /** In any letter case, after defaults. */
  sku: Fact<string>
  /** AKS makes the balancer. */
  aks: boolean
}
