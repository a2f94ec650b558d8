import type { Platform } from '../../engine/platform.js'
import { isHcl, loadHclReader, readVariableFile, type HclFile } from './hcl/file.js'
import { linkFolders } from './hcl/folder.js'
import { withKopsSpecs } from './kops.js'
import type { TerraformSubject } from './module.js'
import { readPlan, type Plan } from './plan/read.js'

export const terraform: Platform<Plan | HclFile, TerraformSubject> = {
  name: 'terraform',
  signature: /"terraform_version"\s*:/,
  read: readPlan,
  formats: [
    { name: 'hcl', recognises: isHcl, load: loadHclReader },
    {
      name: 'tfvars',
      recognises: ({ origin }) => /\.tfvars(\.json)?$/.test(origin),
      load: () => Promise.resolve(readVariableFile),
    },
  ],
  link(parts, run) {
    const subjects = [
      ...parts.flatMap((part) => ('subjects' in part ? part.subjects : [])),
      ...linkFolders(parts.filter((part) => 'blocks' in part)),
    ]
    return withKopsSpecs(subjects, run)
  },
  changes: (parts) => parts.flatMap((part) => ('changes' in part ? part.changes : [])),
  rules: [],
}
