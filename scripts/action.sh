#!/usr/bin/env bash
# The GitHub Action's command: finds the base, fetches it if the checkout lacks it, and checks.
set -euo pipefail

is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }

fetch() {
  local depth=()
  # --depth would make a full clone shallow.
  if is_shallow; then depth=(--depth=1); fi
  git fetch --quiet --no-tags ${depth[@]+"${depth[@]}"} origin "$1"
}

base=$INPUT_BASE
if [[ $base == auto ]]; then
  base=${EVENT_BASE:-none}
  if [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
    # HEAD is GitHub's trial merge, and its first parent may be newer than the event's base.
    base=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
  fi
  if [[ $base =~ ^0+$ ]]; then
    # The push made a new branch, and only the history shows where it left the default one.
    if is_shallow; then git fetch --quiet --no-tags --unshallow origin "$GITHUB_SHA"; fi
    fetch "$DEFAULT_BRANCH"
    base=FETCH_HEAD
  elif [[ $base != none ]]; then
    # If this fails, fairlead says what to run.
    git cat-file -e "$base" 2>/dev/null || fetch "$base" || true
    # A push replaces what was there, even a forced one that shares no history with it.
    if [[ $GITHUB_EVENT_NAME == push ]]; then base="$base^{tree}"; fi
  fi
fi

flags=(--format github --output "markdown=$GITHUB_STEP_SUMMARY")
if [[ $base != none ]]; then flags+=(--base "$base"); fi

# shellcheck disable=SC2086 # Both inputs are lists of words.
exec node "$GITHUB_ACTION_PATH/dist/fairlead.js" check "${flags[@]}" $INPUT_ARGS -- $INPUT_PATHS
