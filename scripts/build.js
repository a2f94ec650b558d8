import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { root } from './root.js'

const COMMON = { absWorkingDir: root, platform: 'node', format: 'esm', target: 'node20.19' }
const HCL_GRAMMAR = 'node_modules/@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm'

/**
 * js-yaml makes its parser's state with `{ ...defaults, more }`. In Node 20 a literal that starts
 * with a spread gets a new hidden class every time, so the parser runs at a third of its speed.
 * Starting it with the prototype that it has anyway cures that. So this one dependency is copied
 * into dist/, with its licence.
 */
const FASTER_YAML = {
  name: 'faster js-yaml',
  setup({ onResolve, onLoad }) {
    const folder = join(root, 'node_modules/js-yaml')
    onResolve({ filter: /^js-yaml$/ }, () => ({ path: join(folder, 'dist/js-yaml.mjs') }))
    onLoad({ filter: /js-yaml\.mjs$/ }, ({ path }) => {
      const licence = fs.readFileSync(join(folder, 'LICENSE'), 'utf8')
      const code = fs
        .readFileSync(path, 'utf8')
        .replace(/const state = \{(?=\s+\.\.\.)/g, '$& __proto__: Object.prototype,')
      return { contents: `/*! ${licence} */\n${code}` }
    })
  },
}

/** The TypeScript files under some folders of the project, relative to its root. */
export function sourcesIn(...folders) {
  return folders
    .filter((folder) => fs.existsSync(join(root, folder)))
    .flatMap((folder) =>
      fs.readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)),
    )
    .filter((file) => file.endsWith('.ts'))
    .sort()
}

async function whenStale(folder, inputs, make) {
  const hash = createHash('sha256')
  for (const file of [...inputs, 'scripts/build.js']) {
    hash.update(file).update(fs.readFileSync(join(root, file)))
  }
  const digest = hash.digest('hex')
  const stamp = join(root, folder, '.built-from')
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === digest) return
  fs.rmSync(join(root, folder), { recursive: true, force: true })
  await make()
  fs.writeFileSync(stamp, digest)
}

/**
 * dist/: our own modules joined into a few chunks, because Node takes longer to load hundreds of
 * small files than to check a spec. Other dependencies stay ordinary imports.
 */
export function buildPackage() {
  return whenStale('dist', sourcesIn('src'), async () => {
    await build({
      ...COMMON,
      entryPoints: { fairlead: 'src/cli/main.ts' },
      outdir: 'dist',
      bundle: true,
      splitting: true,
      packages: 'external',
      plugins: [FASTER_YAML],
    })
    fs.chmodSync(join(root, 'dist/fairlead.js'), 0o755)
    // The grammar's package has a native install script that we do not need.
    fs.copyFileSync(join(root, HCL_GRAMMAR), join(root, 'dist/tree-sitter-hcl.wasm'))
  })
}

/** .build/: each file on its own, for the tests, the benchmarks and the demo. */
export function transpile() {
  const entryPoints = sourcesIn('src', 'lab', 'test', 'bench')
  return whenStale('.build', entryPoints, () =>
    build({ ...COMMON, entryPoints, outdir: '.build', outbase: '.', sourcemap: true }),
  )
}
