import type { Code } from '../core/codes.js';

/** The findings of policy tests that `warn` may lower to warnings. */
export const testCodes = [
  'invalid-policy',
  'test-failed',
  'expectation-not-met',
  'unknown-rule',
  'unknown-resource',
  'row-not-checked',
  'no-tests',
  'test-load-error',
] as const satisfies readonly Code[];
