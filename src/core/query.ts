import { runInNewContext } from 'node:vm';
import { compile } from '@jmespath-community/jmespath';
import * as z from 'zod';
import { CannotRun, messageOf, systemCode } from './cannot-run.js';

const MAX_QUERY_LENGTH = 4_000;
const TIMEOUT_MS = 10_000;

/** JMESPath in the configuration. */
export const querySchema = z
  .string()
  .max(MAX_QUERY_LENGTH)
  .superRefine((query, context) => {
    try {
      compile(query);
    } catch (error) {
      context.addIssue(`is not valid JMESPath (${messageOf(error)})`);
    }
  });

/** A short query can double its result at every step. */
export function withinTime<T>(whose: string, work: () => T): T {
  try {
    return runInNewContext('work()', { work }, { timeout: TIMEOUT_MS }) as T;
  } catch (error) {
    if (systemCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new CannotRun('limit-exceeded', `The query of "${whose}" runs for over ${TIMEOUT_MS / 1000} s. Simplify it.`);
  }
}
