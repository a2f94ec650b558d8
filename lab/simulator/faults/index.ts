import { BALANCER_FAULTS } from './balancers.js'
import { CLUSTER_FAULTS } from './cluster.js'
import { PEOPLE_FAULTS } from './people.js'
import { PROCESS_FAULTS } from './processes.js'

export const FAULTS = { ...PROCESS_FAULTS, ...CLUSTER_FAULTS, ...PEOPLE_FAULTS, ...BALANCER_FAULTS }

export type FaultName = keyof typeof FAULTS
