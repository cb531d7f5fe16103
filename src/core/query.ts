import { createContext, runInContext, type Context } from 'node:vm';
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

/** Only `vm` can stop a running function. Making a context takes longer than most queries. */
let context: Context | undefined;

/** A short query can double its result at every step. */
export function withinTime<T>(whose: string, work: () => T): T {
  context ??= createContext();
  context.work = work;
  try {
    return runInContext('work()', context, { timeout: TIMEOUT_MS }) as T;
  } catch (error) {
    if (systemCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new CannotRun('limit-exceeded', `The query of "${whose}" runs for over ${TIMEOUT_MS / 1000} s. Simplify it.`);
  } finally {
    context.work = undefined;
  }
}
