# The manifest from which `pinledger serve` registers the GitHub App. Changing it does not change a registered App.
name: pinledger
description: Says what a Helm chart bump breaks in your repository, and fails one that changes what your Kyverno policies mirror.
public: false

default_permissions:
  checks: write # the check run and its button
  contents: write # read the repository; commit the ledger
  issues: write # receive and acknowledge commands; keep the look-ahead issue
  merge_queues: read # check merge groups
  metadata: read # ask whether a person has write access
  pull_requests: write # the comment, review suggestions and the drift pull request

default_events:
  - check_run
  - check_suite
  - issue_comment
  - merge_group
  - pull_request
  - pull_request_review_comment
  - push
  - repository
