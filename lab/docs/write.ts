// `npm run docs`
import { writeFiles } from '../repository.js'
import { generatedFiles } from './generated.js'

const files = await generatedFiles()
writeFiles('.', files)
console.log(`Wrote ${Object.keys(files).join(', ')}`)
