import { isDeepStrictEqual } from 'node:util';
import { search, type JSONValue } from '@jmespath-community/jmespath';
import * as z from 'zod';
import { messageOf } from '../core/cannot-run.js';
import { querySchema, withinTime } from '../core/query.js';

const SHOWN_LENGTH = 200;

export const assertionSchema = z.strictObject({
  description: z.string().trim().min(1).describe('The fact, in words for a reviewer.'),
  query: querySchema.describe('JMESPath over the list of rendered objects.'),
  equals: z.unknown().optional().describe('What the query must give. The default is true.'),
});

type Assertion = z.infer<typeof assertionSchema>;

/** The assertions that the rendered objects break, each by its place in the list. */
export function failedAssertions(
  manifests: readonly Record<string, unknown>[],
  assertions: readonly Assertion[],
): { index: number; message: string }[] {
  return assertions.flatMap((assertion, index) => {
    const problem = withinTime(assertion.description, () => problemWith(assertion, manifests));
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

function shortened(text: string): string {
  return text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text;
}
