/** Every reason for which a value can be unknown, in the words that a report uses. */
export const CAUSES = {
  // Code that is not read.
  unresolved: 'code that could not be followed',
  module: 'a name in another module',
  library: 'a library function that has no model',
  observer: 'a logger, a tracer or a metric',
  altered: 'what a library does to something that it is handed',
  passed: 'what a library hands to a callback',
  decoded: 'text that is decoded',
  merged: 'values that a library merges',
  order: 'the order of a sorted list',
  iteration: 'the order in which Go visits a map',
  function: 'a function as a value',

  // Code that is read in part.
  recursion: 'a function that calls itself',
  implementation: 'which type stands behind an interface',
  type: 'a test of a type',
  address: 'whether two pointers point to one place',
  overlap: 'two slices that may share an array',
  wrap: 'an unsigned number that wraps around',
  panic: 'a panic',
  cycle: 'a value that refers to itself',
  unreachable: 'a path that no run should take',
  limit: 'more work than the limits allow',

  // The wiring: code that runs before the decision and supplies its values.
  caller: 'which caller or instance supplies a value',
  wired: 'a value that the start-up code seems to fix',
  uncalled: 'whether a library calls a function that the source does not',
  plumbing: 'the state of the running program',
  among: 'one of several settings',
  bound: 'a variable that a library fills by a key',
  key: 'the key that a library fills a variable by',
  overridden: 'a setting that the program sets itself',

  // What a run does besides answering.
  effect: 'what the controller does outside the process',
  unchanged: 'what a variable held before',
} as const;

export type Cause = keyof typeof CAUSES;

/** The reasons for an `unresolved` input that say where its code is. */
export const IN_ANOTHER_MODULE = 'its code is in another module';
export const EMBEDDED_FILE = 'an embedded file is not read';
