import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { scratchFolder } from '../../../lab/scratch.js'
import { certificateFolder } from '../../../src/webhook/certificates/folder.js'
import { newLeaf } from '../running.js'

const currentIn = (folder) => certificateFolder(folder, []).current(() => {})

t.test('the keys are private, kept out of git, and used again', async (t) => {
  const folder = join(scratchFolder(), 'certs')
  const first = await currentIn(folder)
  t.same(readdirSync(folder), ['.gitignore', 'ca.crt', 'ca.key', 'tls.crt', 'tls.key'])
  for (const key of ['ca.key', 'tls.key']) t.equal(statSync(join(folder, key)).mode & 0o077, 0)
  t.equal(readFileSync(join(folder, 'ca.crt'), 'utf8'), first.ca)
  t.same(await currentIn(folder), first)
})

t.test("a user's own certificate is never overwritten", async (t) => {
  const folder = scratchFolder()
  const { cert } = await newLeaf()
  writeFileSync(join(folder, 'tls.crt'), cert)
  await t.rejects(currentIn(folder), { message: /did not make.*--tls-cert/ })
  t.same(readdirSync(folder), ['tls.crt'])
  t.equal(readFileSync(join(folder, 'tls.crt'), 'utf8'), cert)
})

t.test('a folder that cannot be used is an error that says what to do', async (t) => {
  const file = join(scratchFolder(), 'certs')
  writeFileSync(file, '')
  await t.rejects(currentIn(file), { message: /Cannot read .*certs.*--tls-cert/ })
})
