import type { Platform } from '../../engine/platform.js'
import { checkBroken } from './rules/check-broken.js'
import { checkNone } from './rules/check-none.js'
import { checkShallow } from './rules/check-shallow.js'
import { classicTlsCheck } from './rules/classic-tls-check.js'
import { hairpin } from './rules/hairpin.js'
import { idleFatal } from './rules/idle-fatal.js'
import { idleShort } from './rules/idle-short.js'
import { nlbNoSecurityGroup } from './rules/nlb-no-security-group.js'
import { protocolMismatch } from './rules/protocol-mismatch.js'
import { proxyProtocol } from './rules/proxy-protocol.js'
import { recordNotAlias } from './rules/record-not-alias.js'
import { recordRemoved } from './rules/record-removed.js'
import { replaced } from './rules/replaced.js'
import { singleBackend } from './rules/single-backend.js'
import { targetsReplaced } from './rules/targets-replaced.js'
import { tlsTerminated } from './rules/tls-terminated.js'

/** It reads nothing: other platforms make its subjects. */
export const balancer: Platform = {
  name: 'balancer',
  rules: [
    tlsTerminated,
    protocolMismatch,
    proxyProtocol,
    idleFatal,
    idleShort,
    checkBroken,
    checkNone,
    checkShallow,
    singleBackend,
    hairpin,
    classicTlsCheck,
    nlbNoSecurityGroup,
    replaced,
    targetsReplaced,
    recordNotAlias,
    recordRemoved,
  ],
}
