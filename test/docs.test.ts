import { existsSync, readdirSync, readFileSync } from 'node:fs'
import t from 'tap'
import { generatedFiles } from '../lab/docs/generated.js'
import { rules } from '../src/catalog.js'
import { examplesOf } from '../src/input/examples.js'

t.test('what is written from the code is current', async (t) => {
  for (const [file, text] of Object.entries(await generatedFiles())) {
    t.ok(readFileSync(file, 'utf8') === text, `${file} is what npm run docs writes`)
  }
})

t.test('every rule has a file of its own, a test of the same name, and examples', async (t) => {
  const sources = readdirSync('src', { recursive: true })
    .filter((file) => /rules\/.*\.ts$/.test(file))
    .map((file) => ({ file, text: readFileSync(`src/${file}`, 'utf8') }))
  const lacks = rules.flatMap(({ id }) => {
    const file = sources.find(({ text }) => text.includes(`id: '${id}'`))?.file
    const roles = examplesOf(id).map(({ role }) => role)
    return [
      !file && `${id} has no file`,
      file && !existsSync(`test/${file.replace(/\.ts$/, '.test.ts')}`) && `${id} has no test`,
      ...['bad', 'good'].map((role) => !roles.includes(role) && `${id} has no ${role} example`),
    ]
  })
  t.same(lacks.filter(Boolean), [])
  t.equal(new Set(rules.map(({ id }) => id)).size, rules.length, 'and an id of its own')
})
