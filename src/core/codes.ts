/** Every code that a finding can carry, with its title. docs/findings.md gives each one's cause and fix. */
export const codes = {
  // The ledger
  'stale-ledger': 'The ledger does not describe what is pinned',
  'undecided-symbol': 'An input has no status',
  'symbol-removed': 'An input is no longer consulted',
  'reads-dropped-input': 'The policy reads an input that the controller dropped',
  'symbol-changed': 'The default or the compared values of an input changed',
  'logic-changed': 'The decision logic changed',
  'value-drift': 'A deciding setting has a new value',
  'missing-reason': 'A status needs a reason',
  'nothing-watched': 'The policies mention no key of the controller',
  'orphaned-ledger': 'A ledger file is not in the configuration',
  'merge-conflict': 'The branch conflicts with its base',
  'gate-weakened': 'The change loosens the gate',

  // Reviews and audits
  'key-dropped': 'The controller no longer reads a key that the repository uses',
  'key-added': 'The controller starts to read a key that the repository uses',
  'key-changed': 'The controller handles the value of a key differently',
  'setting-dropped': 'The controller is given a setting that it no longer has',
  'default-changed': 'A default that the repository relies on changed',
  'value-ignored': 'A chart value no longer affects the render',
  'outcome-changed': 'A decision gives an object another outcome',
  'unknown-name': 'The controller has no such key, flag or gate',

  // The controller's source
  'entry-not-found': 'The deciding function is missing',
  'entry-moved': 'The deciding function moved',
  'entry-unused': 'Nothing calls the deciding function',
  'new-reader': 'Another function reads a key of the decision',

  // Pins and charts
  'unreadable-pin': 'A pin of a watched chart cannot be read',
  'cluster-value': 'A chart value is known only to the cluster',
  'assertion-failed': 'The rendered chart breaks an assertion',

  // Policies and their tests
  'missing-evidence': 'The policy does not read an input marked as read',
  'missing-value': 'The policy lacks a value that the controller compares with',
  'untested-input': 'No test fails when the policy stops reading an input',
  'invalid-policy': 'Kyverno rejects the policy',
  'test-failed': 'A policy test fails',
  'expectation-not-met': 'The engine gave another result than the row expects',
  'unknown-rule': 'A test row names no rule of the policy',
  'unknown-resource': 'A test row names no resource of the test',
  'row-not-checked': 'Kyverno left a test row out',
  'no-expected-object': 'A mutate or generate row checks the status only',
  'duplicate-resource': 'A test holds two resources of one name',
  'no-tests': 'No policy test ran',
  'too-few-tests': 'Fewer test rows ran than minTests',
  'test-load-error': 'A test suite cannot be loaded',
  'kyverno-version': 'Tests ran on another Kyverno than the cluster has',

  // Mirrors
  'policy-disagrees': 'The policy and the controller disagree on an object',
  'blind-spot': 'An unread input can make the policy wrong',
  'verified-in-part': 'A part of a mirror was not tried',
  'nothing-verified': 'No object was compared',
  'tests-not-written': 'The tests of a mirror could not be saved',

  // Could not run
  usage: 'The command was used wrongly',
  'invalid-config': 'The configuration is invalid',
  'invalid-ledger': 'The ledger is invalid',
  'invalid-setting': 'A setting of the service is missing or wrong',
  'invalid-file': 'A file cannot be read',
  'pin-not-found': 'The chart is not pinned anywhere',
  'chart-not-found': 'The chart version is not published',
  'render-failed': 'The chart does not render',
  'ref-not-found': 'The source has no such tag or commit',
  'derivation-failed': 'The source cannot be analysed',
  'fetch-failed': 'A download failed',
  'checksum-mismatch': 'A download does not match its checksum',
  'tool-missing': 'A required program is missing',
  'tool-failed': 'A program failed or gave unknown output',
  'limit-exceeded': 'An input is beyond a stated limit',
  'timed-out': 'A step ran out of time',
  'not-allowed': 'A path or address is off limits',
  'internal-error': 'pinledger itself failed',
} as const;

export type Code = keyof typeof codes;
