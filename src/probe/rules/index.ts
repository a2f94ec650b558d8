import type { Rule } from '../../engine/types.js'
import { certificate } from './certificate.js'
import { deadAddress } from './dead-address.js'
import { hairpin } from './hairpin.js'
import { idleCut } from './idle-cut.js'
import { perMasterRecords } from './per-master-records.js'
import { tlsTerminated } from './tls-terminated.js'
import { unresolved } from './unresolved.js'

export const probeRules: readonly Rule[] = [
  unresolved,
  perMasterRecords,
  deadAddress,
  certificate,
  tlsTerminated,
  hairpin,
  idleCut,
]
