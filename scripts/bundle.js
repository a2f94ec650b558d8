// `node scripts/bundle.js FOLDER`: writes what the image holds. With the dependencies joined in
// and their unused code dropped, a container takes half the memory.
import * as fs from 'node:fs'
import { join, resolve } from 'node:path'
import { build } from 'esbuild'
import { licencesOf } from './licences.js'
import { root } from './root.js'

/** Laid out like the npm package, so that `shippedFile()` finds the same files. */
const COPIES = {
  LICENSE: 'LICENSE',
  'package.json': 'package.json',
  examples: 'examples',
  'dist/tree-sitter-hcl.wasm':
    'node_modules/@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm',
  // Its loader looks for this beside itself.
  'dist/web-tree-sitter.wasm': 'node_modules/web-tree-sitter/web-tree-sitter.wasm',
}

const folder = process.argv[2] && resolve(process.argv[2])
if (!folder || (fs.existsSync(folder) && fs.readdirSync(folder).length > 0)) {
  console.error('Name a new or empty folder: node scripts/bundle.js FOLDER')
  process.exit(2)
}

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: { fairlead: 'src/cli/main.ts' },
  outdir: join(folder, 'dist'),
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  // The AWS SDK can be trimmed only in its ES modules.
  mainFields: ['module', 'main'],
  // Packages written as CommonJS still require Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
})
fs.chmodSync(join(folder, 'dist/fairlead.js'), 0o755)
for (const [to, from] of Object.entries(COPIES)) {
  fs.cpSync(join(root, from), join(folder, to), { recursive: true })
}
fs.writeFileSync(join(folder, 'THIRD-PARTY'), licencesOf(metafile))
