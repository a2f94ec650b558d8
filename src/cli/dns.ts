import type { Command } from 'commander'
import { addIamPolicy } from './dns/iam-policy.js'
import { addPlan } from './dns/plan.js'
import { addRelease } from './dns/release.js'
import { addRun } from './dns/run.js'
import { addStatus } from './dns/status.js'
import { addSync } from './dns/sync.js'
import { addExamples } from './help.js'

export function addDns(program: Command): void {
  const dns = program
    .command('dns')
    .description("Keep a kOps cluster's API name on a Route 53 alias to its load balancer.")
  for (const add of [addStatus, addPlan, addSync, addRun, addRelease, addIamPolicy]) add(dns)
  addExamples(dns, [
    [
      'fairlead dns status --cluster prod.example.com',
      'What does the name point at, and is it well?',
    ],
    ['fairlead dns plan --cluster prod.example.com', 'What would fairlead do, and what stops it?'],
    ['fairlead dns release', 'Give the name back to dns-controller'],
  ])
}
