import type { Fact, Place, Subject } from '../../engine/types.js'

/** One `vrrp_instance` of one node's keepalived.conf. */
export interface VrrpInstance extends Subject {
  kind: 'vrrp-instance'
  name: string
  /** The literal ones, without their prefix lengths. */
  addresses: readonly string[]
  /** Its file shows that it serves the API, whatever its address. */
  namesApi: boolean
  /** An include, a condition or a template may add settings that we cannot see. */
  partial: boolean
  scripts: readonly TrackedScript[]
  /** It follows a process, a file, BFD or the checks of a virtual server. */
  tracksOther: boolean
  /** A script in its file that nothing tracks. */
  idleScript?: { name: string; at: Place }
  priority: Fact<number>
  /** Where `nopreempt` is, if it is in effect. */
  nopreempt?: Place
  routerId?: Fact<number>
  /** Only to be compared, never to be shown. Empty for none. */
  authentication: Fact<string>
}

export interface TrackedScript {
  name: string
  /** 0 means that a failure gives the address up, whatever the priorities. */
  weight: Fact<number>
}
