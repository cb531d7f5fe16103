# Copy to .github/workflows/pinledger.yml, and replace OWNER and the ref with where you take pinledger from.
name: pinledger

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # `edited` covers a new base branch
  merge_group:
  schedule:
    - cron: '17 6 * * *'
  workflow_dispatch:

permissions:
  contents: read
  checks: write
  pull-requests: read # to see `/pinledger approve`

concurrency:
  group: pinledger-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: OWNER/pinledger@main
        with:
          cache: true # Remove this if a chart or its source is more private than this repository.
