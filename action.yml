name: pinledger
description: Says what a Helm chart bump breaks in your repository, and fails one that changes what your Kyverno policies mirror.
branding:
  icon: bookmark
  color: blue

inputs:
  token:
    description: Reads the repository. With `checks` write permission, it also posts the check run.
    default: ${{ github.token }}
  cache:
    description: >-
      `true` keeps charts, source and derivations between runs. Whoever can open a pull request can read a workflow's
      cache, so leave it off if a chart or its source is more private than the repository.
    default: 'false'

runs:
  using: composite
  steps:
    - name: Set up pinledger
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/set-up-action.js" "$RUNNER_TEMP/pinledger"
    - name: Find the cache
      id: cache
      if: inputs.cache == 'true'
      shell: bash
      # Nothing else prunes it, so each month starts afresh.
      run: |
        echo "path=${PINLEDGER_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pinledger}" >> "$GITHUB_OUTPUT"
        echo "prefix=pinledger-$RUNNER_OS-$(date -u +%Y-%m)-" >> "$GITHUB_OUTPUT"
    - name: Restore the cache
      id: restored
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v4
      with:
        path: |
          ${{ steps.cache.outputs.path }}/*
          !${{ steps.cache.outputs.path }}/repositories
        key: ${{ steps.cache.outputs.prefix }}
        restore-keys: ${{ steps.cache.outputs.prefix }}
    - name: Run the gate and the review
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
      run: node "$RUNNER_TEMP/pinledger/dist/bin/pinledger.js" action
    # Also after a finding, since that is when the next run comes soonest.
    - name: Name the cache by its entries
      id: used
      if: ${{ !cancelled() && steps.cache.outputs.path }}
      shell: bash
      env:
        CACHE: ${{ steps.cache.outputs.path }}
        PREFIX: ${{ steps.cache.outputs.prefix }}
      run: |
        [ -d "$CACHE" ] && cd "$CACHE" || exit 0
        entries=$(find . -path ./repositories -prune -o \( -name '*.d' -o -name '*.json' \) -prune -print | sort)
        [ -z "$entries" ] || echo "key=$PREFIX$(git hash-object --stdin <<< "$entries")" >> "$GITHUB_OUTPUT"
    - name: Save the cache
      if: ${{ !cancelled() && steps.used.outputs.key && steps.used.outputs.key != steps.restored.outputs.cache-matched-key }}
      uses: actions/cache/save@v4
      with:
        path: |
          ${{ steps.cache.outputs.path }}/*
          !${{ steps.cache.outputs.path }}/repositories
        key: ${{ steps.used.outputs.key }}
