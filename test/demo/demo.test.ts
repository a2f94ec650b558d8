import t from 'tap'
import { outputOf, run } from '../../lab/process.js'

t.test('the demo shows the outage, and then none', async (t) => {
  const output = outputOf(await run(process.execPath, ['.build/lab/demo/main.js']))
  const [, without, guarded] = output.split(/^With(?:out)? fairlead/m)
  t.equal(without.match(/\(dead\)/g).length, 3)
  t.match(output, /without +[1-9]\d+ of 780/)
  t.notMatch(guarded, /\(dead\)|refused/)
  t.match(guarded, /master-6 joins +the load balancer/)
  t.match(output, /with +0 of 780/)
})
