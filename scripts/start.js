// `npm start` plays the demo; with arguments it runs the CLI from where it was typed.
import { transpile } from './build.js'

if (process.argv.length > 2) {
  process.chdir(process.env.INIT_CWD ?? '.')
  await import('../dist/fairlead.js')
} else {
  await transpile()
  await import('../.build/lab/demo/main.js')
}
