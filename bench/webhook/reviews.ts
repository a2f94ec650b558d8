export const NAME = 'api.internal.prod.example.com'
export const CLAIM = 'dns.alpha.kubernetes.io/internal'

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))

/** The creation of a mirror pod of the size and shape that kOps gives it: about 10 KB. */
export function mirrorPodReview(): string {
  const probe = { httpGet: { host: '127.0.0.1', path: '/healthz', port: 3990 }, timeoutSeconds: 15 }
  const container = {
    name: 'kube-apiserver',
    image: 'registry.k8s.io/kube-apiserver:v1.34.3',
    args: times(70, (index) => `--flag-${index}=/srv/kubernetes/kube-apiserver/file-${index}.pem`),
    volumeMounts: times(32, (index) => ({
      name: `volume-${index}`,
      mountPath: `/srv/kubernetes/folder-${index}`,
      readOnly: true,
    })),
    livenessProbe: probe,
    readinessProbe: probe,
  }
  const volumes = times(32, (index) => ({
    name: `volume-${index}`,
    hostPath: { path: `/srv/kubernetes/folder-${index}`, type: '' },
  }))
  const node = 'i-0a1b2c3d4e5f60718'
  const [name, namespace] = [`kube-apiserver-${node}`, 'kube-system']
  const annotations = {
    [CLAIM]: NAME,
    'kubectl.kubernetes.io/default-container': 'kube-apiserver',
    'kubernetes.io/config.hash': '5d41402abc4b2a76b9719d911017c592',
    'kubernetes.io/config.mirror': '5d41402abc4b2a76b9719d911017c592',
    'kubernetes.io/config.source': 'file',
  }
  return JSON.stringify({
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    request: {
      uid: '7d2e4c9a-31b8-4f6e-8c07-5e9b1a3d6f02',
      kind: { group: '', version: 'v1', kind: 'Pod' },
      resource: { group: '', version: 'v1', resource: 'pods' },
      name,
      namespace,
      operation: 'CREATE',
      userInfo: { username: `system:node:${node}`, groups: ['system:nodes'] },
      object: {
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { name, namespace, labels: { 'k8s-app': 'kube-apiserver' }, annotations },
        spec: { nodeName: node, hostNetwork: true, containers: [container], volumes },
      },
      oldObject: null,
      dryRun: false,
    },
  })
}
