import type { Lease } from '../../kube/lease.js'
import type { Leadership } from '../ports.js'
import { rethrow } from './errors.js'

/** The Lease is made at the first try, since a pod may start before the cluster says where it is. */
export function leadershipOf(makeLease: () => Promise<Lease>): Leadership {
  let lease: Lease | undefined
  return {
    async acquire() {
      lease ??= await makeLease()
      return lease.acquire().catch(rethrow)
    },
    isLeader: () => lease?.isLeader() ?? false,
    async resign() {
      await lease?.resign().catch(rethrow)
    },
  }
}
