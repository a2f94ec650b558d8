import { existsSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'

const conda = (packages: string) =>
  `put micromamba on PATH, and npm test installs it (conda-forge: ${packages})`
const apt = (packages: string) => `run: sudo apt-get install ${packages}`

const HOW_TO_GET = {
  'kube-apiserver': conda('kubernetes-server'),
  etcd: conda('etcd'),
  kubectl: conda('kubernetes-client'),
  helm: conda('kubernetes-helm=4'),
  helm3: conda('kubernetes-helm=3, linked as helm3'),
  moto_server: conda('moto flask flask-cors'),
  actionlint: conda('actionlint'),
  haproxy: apt('haproxy'),
  nginx: apt('nginx libnginx-mod-stream'),
  nft: apt('nftables'),
  ip: apt('iproute2'),
  promtool: "run apt-get update, and npm test unpacks it; or take it from Prometheus's release",
}

export type Program = keyof typeof HOW_TO_GET

export const CONTROL_PLANE = ['kube-apiserver', 'etcd', 'kubectl'] as const

/** `npm test` installs into .tools. Debian keeps servers in sbin, which is on root's PATH only. */
export function findProgram(name: string): string | undefined {
  return [...(process.env.PATH ?? '').split(delimiter), resolve('.tools/bin'), '/usr/sbin', '/sbin']
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path))
}

/** The argument of nginx's `load_module`. */
export function nginxStreamModule(): string | undefined {
  return ['/usr/lib/nginx/modules', '/usr/lib64/nginx/modules']
    .map((folder) => join(folder, 'ngx_stream_module.so'))
    .find((path) => existsSync(path))
}

function isMissing(program: Program): boolean {
  return !findProgram(program) || (program === 'nginx' && !nginxStreamModule())
}

/** The options of a test that runs real programs: `t.test(name, needs('helm'), …)`. */
export function needs(...programs: Program[]): { skip: string | false } {
  const missing = programs.find(isMissing)
  return { skip: missing ? `${missing} is missing; ${HOW_TO_GET[missing]}` : false }
}
