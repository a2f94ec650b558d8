import { dnsRules } from './dns/rules/index.js'
import type { Platform } from './engine/platform.js'
import type { Rule } from './engine/types.js'
import { aksEngine } from './platforms/aks-engine/index.js'
import { aks } from './platforms/aks/index.js'
import { azure } from './platforms/azure/index.js'
import { balancer } from './platforms/balancer/index.js'
import { claims } from './platforms/claims/index.js'
import { cloudFormation } from './platforms/cloudformation/index.js'
import { clusterApi } from './platforms/cluster-api/index.js'
import { input } from './platforms/input/index.js'
import { keepalived } from './platforms/keepalived/index.js'
import { kops } from './platforms/kops/index.js'
import { kubeadm } from './platforms/kubeadm/index.js'
import { proxies } from './platforms/proxies/index.js'
import { terraform } from './platforms/terraform/index.js'
import { tunnel } from './platforms/tunnel/index.js'
import { vip } from './platforms/vip/index.js'
import { probeRules } from './probe/rules/index.js'

export const platforms: readonly Platform[] = [
  input,
  kops,
  claims,
  balancer,
  proxies,
  terraform,
  cloudFormation,
  clusterApi,
  kubeadm,
  keepalived,
  vip,
  azure,
  aks,
  aksEngine,
  tunnel,
]

export const rules: readonly Rule[] = [
  ...platforms.flatMap((platform) => platform.rules),
  ...dnsRules,
  ...probeRules,
]
