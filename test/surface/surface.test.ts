// Users' scripts, dashboards and clusters depend on each entry of surface.json. Add to it, and
// never take from it.
import { readFileSync } from 'node:fs'
import t from 'tap'
import { runningWebhook } from '../webhook/running.js'
import { offered } from './offered.js'

const { routes, ...promised } = JSON.parse(readFileSync('test/surface/surface.json', 'utf8'))

const without = (list, others) => list.filter((entry) => !others.includes(entry))

t.test('the public surface', async (t) => {
  const now = await offered()
  t.same(Object.keys(now), Object.keys(promised))

  for (const [kind, entries] of Object.entries(promised)) {
    t.test(kind, async (t) => {
      t.same(without(entries, now[kind]), [], 'nothing that was offered is gone')
      t.same(without(now[kind], entries), [], 'what is new is listed in surface.json')
    })
  }

  t.test('routes', async (t) => {
    const webhook = await runningWebhook(t)
    const review = readFileSync('examples/reviews/equal-names.json', 'utf8')
    for (const route of routes) {
      const [method, path] = route.split(' ')
      const { status } = await webhook.call(path, method === 'POST' ? review : undefined)
      t.equal(status, 200, route)
    }
  })
})
