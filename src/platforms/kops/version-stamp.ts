import { known } from '../../engine/fact.js'
import type { TextFormat } from '../../engine/platform.js'
import type { Fact, Place } from '../../engine/types.js'
import { minorOf } from '../../engine/version.js'

/** The version of kOps that wrote a state store or a Terraform folder. */
export interface VersionStamp {
  part: 'version'
  at: Place
  minor: Fact<number>
}

export const versionStamp: TextFormat<VersionStamp> = {
  name: 'kops-version.txt',
  // Its content is only a number, so this is the one input that is known by its name.
  recognises: ({ origin }) => /kops-version\.txt(_content)?$/.test(origin),
  load: () =>
    Promise.resolve((source) => {
      const [minor, at] = [minorOf(source.text), source.place(0)]
      return minor === undefined ? [] : [{ part: 'version', at, minor: known(minor, at) }]
    }),
}
