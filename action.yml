name: fairlead
description: Fail a change that would take the Kubernetes control-plane endpoint down
branding:
  icon: anchor
  color: blue

inputs:
  paths:
    description: Files and folders to check, separated by spaces or lines.
    default: .
  base:
    description: >-
      What to compare with: a git revision, a path, "none", or "auto" for the state before the
      pull request, merge group or push.
    default: auto
  args:
    description: More flags for fairlead check, such as --fail-on warning.
    default: ''

runs:
  using: composite
  steps:
    - name: Build fairlead
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/set-up.js"
    - name: Check
      shell: bash
      # Values reach the script as variables, so that none can be read as shell code.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ARGS: ${{ inputs.args }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
