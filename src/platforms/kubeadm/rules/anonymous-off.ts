import type { Rule } from '../../../engine/types.js'
import type { KubeadmCluster } from '../cluster.js'

export const anonymousOff: Rule<KubeadmCluster> = {
  id: 'kubeadm/anonymous-off',
  judges: 'kubeadm-cluster',
  summary: 'The API server runs with anonymous-auth=false.',
  outage:
    "The kubelet's probes and the balancer's HTTPS checks send no credentials. They get 401, so the API server is restarted again and again and is never marked healthy.",
  remedy:
    'Drop anonymous-auth from apiServer.extraArgs. To close everything but the health paths, set authentication-config to a file whose anonymous.conditions lists /livez, /readyz and /healthz (Kubernetes 1.32 and later).',
  sources: [
    'https://github.com/kubernetes/kubeadm/issues/798',
    'https://kubernetes.io/docs/reference/access-authn-authz/authentication/',
  ],

  *check({ anonymousAuth, nodes }) {
    if (!anonymousAuth?.known || anonymousAuth.value) return
    // Where Nodes exist the API server came up, so its probes were changed in a way we cannot see.
    const mended = nodes.some(({ patched, from }) => patched || from === 'node')
    yield {
      severity: mended ? 'warning' : 'error',
      at: anonymousAuth.at,
      message: mended
        ? "With anonymous-auth=false the health paths answer 401. Unless a patch replaces the API server's probes on every node, the kubelet keeps restarting it."
        : 'With anonymous-auth=false the health paths answer 401, so the kubelet keeps restarting the API server.',
    }
  },
}
