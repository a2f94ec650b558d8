import type { AnnotationEdits } from '../platforms/claims/annotations.js'
import type { Alias, ListedRecord } from './ports.js'
import type { State } from './state.js'

/** One step is one write, conditional on what was observed, or one wait. */
export type Step =
  | { do: 'pause'; cycle: string; formerReplicas: number; ifVersion: string }
  | {
      do: 'point-alias'
      why: 'take' | 'repair' | 'move'
      zoneId: string
      remove: readonly ListedRecord[]
      create: Alias
    }
  | { do: 'set-gate'; names: readonly string[]; cycle: string; ifVersion: string }
  | {
      do: 'strip-claims' | 'restore-claims'
      pod: string
      edits: AnnotationEdits
      ifVersion: string
    }
  | { do: 'resume'; replicas: number; ifVersion: string }
  | { do: 'save-state'; state: State; ifVersion: string }
  | { do: 'wait'; for: 'dns-controller-gone' | 'live-claim' | 'settling' | 'in-sync' | 'ttl' }
