import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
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

t.test('every link between the pages leads to a file, and to a heading of it', async (t) => {
  const anchorsOf = (file) =>
    readFileSync(file, 'utf8')
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      )
  const pages = ['README.md', ...readdirSync('docs').map((file) => `docs/${file}`)]
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^#)]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const file = path ? join(dirname(page), path) : page
        return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor))
      })
      .map(([link]) => `${page}: ${link}`),
  )
  t.same(broken, [])
})
