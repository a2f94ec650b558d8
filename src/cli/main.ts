#!/usr/bin/env node
import { Command } from 'commander'
import { version } from '../engine/installation.js'
import { addCheck } from './check.js'
import { addDns } from './dns.js'
import { addExplain } from './explain.js'
import { addProbe } from './probe.js'
import { addWebhook } from './webhook.js'

const program = new Command('fairlead').version(version())
for (const add of [addCheck, addExplain, addWebhook, addDns, addProbe]) add(program)
await program.parseAsync()
