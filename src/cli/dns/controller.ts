// All that the commands need once they act. It loads the AWS SDK, so they import it late.
export { plan, status } from '../../dns/inspect.js'
export { sync } from '../../dns/sync.js'
export { withPorts } from './ports.js'
export { printDnsReport } from './report.js'
export { settingsFrom } from './settings.js'
