import type { Rule } from '../../../engine/types.js'
import type { BalancerSku } from '../balancer-sku.js'

export const basicLb: Rule<BalancerSku> = {
  id: 'azure/basic-lb',
  judges: 'azure-balancer-sku',
  summary: 'A cluster depends on a Basic load balancer outside Azure Stack Hub.',
  outage:
    'Azure retired the Basic sku on 2025-09-30. Those that remain have no support and no SLA, and a cluster that needs a new one cannot be rebuilt.',
  remedy:
    "Give new clusters the Standard sku. For one that exists, follow Azure's upgrade procedure in a maintenance window: editing the sku alone fails or replaces the balancer, and Standard needs an outbound rule.",
  sources: [
    'https://learn.microsoft.com/azure/load-balancer/load-balancer-basic-upgrade-guidance',
    'https://learn.microsoft.com/azure/aks/upgrade-basic-load-balancer-on-aks',
  ],

  *check({ sku, aks }) {
    if (!sku.known || sku.value.toLowerCase() !== 'basic') return
    yield aks
      ? {
          severity: 'error',
          at: sku.at,
          message: 'The cluster uses a Basic load balancer, which AKS retired on 2025-09-30.',
          remedy:
            'Give new clusters the standard sku. Migrate one that exists with "az aks update --load-balancer-sku standard" in a maintenance window, and only then change this file.',
        }
      : {
          severity: 'warning',
          at: sku.at,
          message: 'The API is behind a Basic load balancer, which Azure retired on 2025-09-30.',
        }
  },
}
