import { collectDefaultMetrics, Gauge, Registry } from 'prom-client'
import { version } from '../engine/installation.js'

/** A registry with what every fairlead process reports about itself. */
export function newRegistry(): Registry {
  const registry = new Registry()
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 })
  new Gauge({
    name: 'fairlead_build_info',
    help: 'Always 1. The label is the running version.',
    labelNames: ['version'],
    registers: [registry],
  }).set({ version: version() }, 1)
  return registry
}
