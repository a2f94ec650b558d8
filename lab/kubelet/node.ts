import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { createAuthority } from '../control-plane/authority.js'
import type { ControlPlane } from '../control-plane/index.js'
import { outputOf, run, start, type Process } from '../process.js'
import type { Image } from './images.js'
import { isSandboxed, NODE_ADDRESS } from './sandbox.js'

// The sandbox has its own /run and /var/lib.
const SOCKET = '/run/containerd/containerd.sock'
const FOLDER = '/var/lib/node'

export interface NodeOptions {
  /** Also its instance id, as on kOps. */
  name: string
  sleeper: Image
  images: readonly Image[]
  /** `HOST:PORT`. */
  nameServer: string
}

function write(name: string, content: string | object): string {
  if (!isSandboxed()) throw new Error('A node would change this machine: use runSandboxed.')
  const path = `${FOLDER}/${name}`
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content))
  return path
}

async function startContainerd(sleeper: Image, images: readonly Image[]): Promise<void> {
  // Any network configuration makes the node Ready. Only pods on the host's network can run.
  write('cni/none.conflist', { cniVersion: '1.0.0', name: 'none', plugins: [{ type: 'none' }] })
  const unwanted = ['aufs', 'btrfs', 'zfs', 'devmapper', 'overlayfs']
    .map((name) => `io.containerd.snapshotter.v1.${name}`)
    .concat('io.containerd.internal.v1.opt')
  const config = `version = 2
disabled_plugins = ${JSON.stringify(unwanted)}
[plugins."io.containerd.grpc.v1.cri"]
disable_cgroup = true
disable_apparmor = true
disable_hugetlb_controller = true
restrict_oom_score_adj = true
sandbox_image = "${sleeper.repository}:${sleeper.tag}"
containerd.snapshotter = "native"
cni.conf_dir = "${FOLDER}/cni"
`
  await start('containerd', ['--config', write('containerd.toml', config)]).waitFor(/booted/)
  for (const { repository, archive } of [sleeper, ...images]) {
    const from = ['--snapshotter=native', `--base-name=${repository}`, archive]
    outputOf(await run('ctr', ['-a', SOCKET, '-n', 'k8s.io', 'images', 'import', ...from]))
  }
}

/** The flags with which the API server can reach the kubelet, for `kubectl exec`. */
export async function kubeletClientFlags(): Promise<string[]> {
  const authority = await createAuthority()
  write('client-ca.crt', authority.cert)
  const { cert, key } = await authority.issue({ commonName: 'api', groups: ['system:masters'] })
  return [
    `--kubelet-client-certificate=${write('client.crt', cert)}`,
    `--kubelet-client-key=${write('client.key', key)}`,
    '--kubelet-preferred-address-types=InternalIP',
  ]
}

/** The end of what each container has printed, for a test that failed. */
export async function containerLogs(): Promise<string> {
  return (await run('sh', ['-c', 'tail -n 20 /var/log/containers/*'])).stdout
}

/** Replaces the node's one static pod. */
export function writeStaticPod(pod: object): void {
  write('manifests/pod.json', pod)
}

/**
 * containerd and a kubelet, with the controllers and the scheduler that give them pods. They end
 * with the sandbox. Returns the kubelet.
 */
export async function startNode(
  plane: ControlPlane,
  { name, sleeper, images, nameServer }: NodeOptions,
): Promise<Process> {
  await startContainerd(sleeper, images)

  const common = [`--kubeconfig=${plane.kubeconfig}`, '--leader-elect=false', '--secure-port=0']
  const scheduler = start('kube-scheduler', common)
  const controllers = start('kube-controller-manager', [
    ...common,
    `--root-ca-file=${plane.caFile}`,
    `--flex-volume-plugin-dir=${FOLDER}/volume-plugins`,
  ])

  const config = write('kubelet.json', {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    staticPodPath: `${FOLDER}/manifests`,
    volumePluginDir: `${FOLDER}/volume-plugins`,
    containerRuntimeEndpoint: `unix://${SOCKET}`,
    providerID: `aws:///us-east-1a/${name}`,
    resolvConf: write('resolv.conf', `nameserver ${nameServer}\n`),
    // For `kubectl exec`.
    authentication: { x509: { clientCAFile: `${FOLDER}/client-ca.crt` } },
    // The cgroups and the kernel's settings are the machine's, and read-only here.
    featureGates: { KubeletInUserNamespace: true },
    cgroupsPerQOS: false,
    enforceNodeAllocatable: [],
    failSwapOn: false,
    makeIPTablesUtilChains: false,
    localStorageCapacityIsolation: false,
    imageGCHighThresholdPercent: 100,
    evictionHard: { 'memory.available': '1Mi' },
  })
  const kubelet = start('kubelet', [
    `--config=${config}`,
    `--kubeconfig=${await plane.nodeKubeconfig(name)}`,
    `--hostname-override=${name}`,
    `--node-ip=${NODE_ADDRESS}`,
  ])
  await scheduler.waitFor(/Starting Kubernetes Scheduler/)
  await controllers.waitFor(/"Starting"/)
  await kubelet.waitFor(/Successfully registered node/)
  return kubelet
}
