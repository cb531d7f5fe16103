import { isDeepStrictEqual } from 'node:util';
import { runInNewContext } from 'node:vm';
import { compile, search, type JSONValue } from '@jmespath-community/jmespath';
import * as z from 'zod';
import { CannotRun, messageOf, systemCode } from '../core/cannot-run.js';

const MAX_QUERY_LENGTH = 4_000;
const TIMEOUT_MS = 10_000;
const SHOWN_LENGTH = 200;

export const assertionSchema = z.strictObject({
  description: z.string().trim().min(1).describe('The fact, in words for a reviewer.'),
  query: z
    .string()
    .max(MAX_QUERY_LENGTH)
    .superRefine((query, context) => {
      try {
        compile(query);
      } catch (error) {
        context.addIssue(`is not valid JMESPath (${messageOf(error)})`);
      }
    })
    .describe('JMESPath over the list of rendered objects.'),
  equals: z.unknown().optional().describe('What the query must give. The default is true.'),
});

type Assertion = z.infer<typeof assertionSchema>;

/** The assertions that the rendered objects break, each by its place in the list. */
export function failedAssertions(
  manifests: readonly Record<string, unknown>[],
  assertions: readonly Assertion[],
): { index: number; message: string }[] {
  return assertions.flatMap((assertion, index) => {
    const problem = withinTime(assertion, () => problemWith(assertion, manifests));
    return problem ? [{ index, message: `The rendered chart breaks "${assertion.description}": ${problem}` }] : [];
  });
}

function problemWith({ query, equals = true }: Assertion, manifests: unknown): string | undefined {
  let actual: string;
  try {
    actual = JSON.stringify(search(manifests as JSONValue, query));
  } catch (error) {
    return `its query failed (${messageOf(error)}). Correct the query.`;
  }
  const expected = JSON.stringify(equals);
  if (isDeepStrictEqual(JSON.parse(actual), JSON.parse(expected))) return undefined;
  const remedy = 'Restore it in the values, or change the policy and the assertion.';
  return `its query gives ${shortened(actual)}, not ${shortened(expected)}. ${remedy}`;
}

/** A short query can double its result at every step. */
function withinTime<T>({ description }: Assertion, work: () => T): T {
  try {
    return runInNewContext('work()', { work }, { timeout: TIMEOUT_MS }) as T;
  } catch (error) {
    if (systemCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new CannotRun(
      'limit-exceeded',
      `The query of "${description}" runs for over ${TIMEOUT_MS / 1000} s. Simplify it.`,
    );
  }
}

function shortened(text: string): string {
  return text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text;
}
