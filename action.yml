name: pinledger
description: Says what a Helm chart bump breaks in your repository, and fails one that changes what your Kyverno policies mirror.
branding:
  icon: bookmark
  color: blue

inputs:
  token:
    description: Reads the repository. With `checks` write permission, it also posts the check run.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Build pinledger
      shell: bash
      working-directory: ${{ github.action_path }}
      # The compiler is a development dependency, which a workflow's NODE_ENV=production would leave out.
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run build
    - name: Run the gate and the review
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/dist/bin/pinledger.js" action
