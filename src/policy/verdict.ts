import type { Code } from '../core/codes.js';
import { unrecognised, type Answer } from './kyverno-output.js';
import type { Expectation } from './test-file.js';
import { UNSELECTED } from './workarounds.js';

/** Everything that Kyverno said about one row and one resource. */
export interface Testimony {
  asWritten: Answer[];
  statusOnly: Answer[];
  /** For a generate rule: whether it made an object, and its status where Kyverno could be asked for it. */
  generation?: { made: boolean; status: string | undefined };
}

export interface Verdict {
  actual?: string;
  evaluated: boolean;
  failure?: Failure;
}

export interface Failure {
  code: Code;
  /** Goes on from "The row expects X for Y, but". */
  message: string;
}

const MISMATCH = /^Want .*, got (\w+)$/s;
const OBJECT_REASONS = ['Resource diff', 'Resource error'];
const SILENT_REASONS = ['Excluded', 'Not found'];
/** A rule's CEL that does not compile denies everything, which a row that expects `fail` would take for its own. */
const NOT_COMPILED = /^compilation error: /;
/** The heading of a difference that Kyverno shows by colour, and so not at all in JSON. */
const DIFF_LEGEND = /^Patched resource didn't match.*\n\(only in \w+\)\n/;
const MAX_QUOTE = 2000;

export function verdictOn(expectation: Expectation, { asWritten, statusOnly, generation }: Testimony): Verdict {
  const expected = expectation.result;
  const written = asWritten.filter(isRuleResult);
  const statuses = statusOnly.length > 0 ? statusOnly.filter(isRuleResult) : written;
  const resultOf = ({ reason, message }: Answer): string =>
    NOT_COMPILED.test(message) ? 'error' : (MISMATCH.exec(reason)?.[1] ?? expected);
  const actual = overall(statuses.map(resultOf), expected) ?? generation?.status;
  // Kyverno's own failures keep one code, and the rows that it wrongly lets pass another.
  const code = (written.length > 0 ? written : asWritten).some(({ failed }) => failed)
    ? 'test-failed'
    : 'expectation-not-met';
  const fails = (message: string): Verdict => ({ actual, evaluated: actual !== undefined, failure: { code, message } });

  if (actual === undefined && asWritten.length > 0) {
    if (expected === 'skip') return { evaluated: false };
    const aside = asWritten.some(({ message }) => message === UNSELECTED) ? ` ${UNSELECTED}` : '';
    return fails(`the rule does not match that resource. Correct the match or the resource, or expect skip.${aside}`);
  }
  if (actual !== undefined && (actual !== expected || written.some((a) => a.failed && MISMATCH.test(a.reason)))) {
    const differing = statuses.find((answer) => resultOf(answer) !== expected);
    const result = differing ? resultOf(differing) : actual;
    return fails(`the engine's result is ${result}. Correct the policy or the row.${quote(differing?.message)}`);
  }
  const unequal = written.find(({ reason }) => OBJECT_REASONS.includes(reason));
  if (unequal) {
    const problem = unequal.reason === 'Resource diff' ? 'differs from the result' : 'cannot be read';
    const said = unequal.message.replace(DIFF_LEGEND, '(where the two differ, their texts are run together)');
    return fails(`the expected object ${problem}. Correct the policy or that file.${quote(said)}`);
  }
  if (generation && !generation.made) {
    const promised = expected === 'pass' && (expectation.comparesObject || written.length === 0);
    if (promised)
      return fails('the rule generated nothing. Look for a variable with no value, or a missing clone source.');
  } else if (actual === undefined || (written.length === 0 && expectation.comparesObject)) {
    const cause = expectation.comparesObject
      ? 'the file with the expected object has none of that apiVersion, kind, namespace and name. Add it.'
      : 'the rule\'s message contains "not found in manifest". Reword it.';
    const message = `Kyverno checked nothing, because ${cause}`;
    return { actual, evaluated: false, failure: { code: 'row-not-checked', message } };
  }
  return { actual, evaluated: true };
}

export function isRuleResult({ reason }: Answer): boolean {
  if (reason === 'Ok' || MISMATCH.test(reason) || OBJECT_REASONS.includes(reason)) return true;
  if (SILENT_REASONS.includes(reason)) return false;
  throw unrecognised(`the reason "${reason}"`);
}

/** A rule can answer several times, once for each image say. A resource fails if any of the answers does. */
function overall(results: readonly string[], expected: string): string | undefined {
  if (results.includes('error')) return 'error';
  if (results.includes('fail')) return 'fail';
  return results.find((result) => result !== expected) ?? results[0];
}

export function quote(message = ''): string {
  const text = message.trim();
  if (text === '') return '';
  const offline = /proxyconnect|network is unreachable/.test(text) ? '\nPolicy tests run without a network.' : '';
  return `\nKyverno says: ${text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE)}…` : text}${offline}`;
}
