// What a refusal costs, and a large plan: node scripts/run.js bench/check-limits.ts (needs GNU time)
import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { filesPastLimits } from '../lab/past-limits.js'
import { writeFiles } from '../lab/repository.js'
import { measure } from './check/measure.js'

const FAULT = {
  address: 'aws_elb.api',
  mode: 'managed',
  type: 'aws_elb',
  name: 'api',
  change: {
    actions: ['create'],
    after: { idle_timeout: 10, listener: [{ lb_port: 443, instance_port: 6443 }] },
  },
}

/** 100 MB of unrelated resources, and then one fault. */
function largePlan(): string {
  const values = (index) => ({
    name: `role-${index}`,
    policy: JSON.stringify({ Effect: 'Allow', Resource: `arn:aws:s3:::bucket-${index}/*` }),
    tags: Object.fromEntries(
      Array.from({ length: 12 }, (_, tag) => [`tag-${tag}`, `value-${index}`]),
    ),
  })
  const others = Array.from({ length: 110_000 }, (_, index) => ({
    address: `aws_iam_role.role_${index}`,
    mode: 'managed',
    type: 'aws_iam_role',
    name: `role_${index}`,
    change: { actions: ['no-op'], before: values(index), after: values(index), after_unknown: {} },
  }))
  return JSON.stringify({ format_version: '1.2', resource_changes: [...others, FAULT] })
}

const folder = filesPastLimits()
const plan = largePlan()
writeFiles(folder, { 'plan.json': plan })

console.log('| input | outcome | CPU | memory |\n| --- | --- | ---: | ---: |')
for (const file of readdirSync(folder)) {
  const { cpu, memory, stdout } = measure(
    [process.execPath, resolve('dist/fairlead.js'), 'check', file],
    folder,
  )
  const isPlan = file === 'plan.json'
  assert.match(stdout, isPlan ? /lb\/idle-fatal/ : /input\/unreadable/)
  const outcome = isPlan
    ? `${Math.round(plan.length / 1e6)} MB, judged`
    : /the limit of [^.]*/.exec(stdout)[0]
  console.log(`| ${file} | ${outcome} | ${cpu.toFixed(2)} s | ${memory.toFixed(0)} MB |`)
}
