import { stripVTControlCharacters } from 'node:util';
import { CannotRun } from '../core/cannot-run.js';
import { listAt, stringAt, valueAt } from '../core/values.js';

/** A line of the table that `kyverno test` prints. */
export interface Answer {
  policy: string;
  rule: string;
  resource: string;
  /** Whether Kyverno itself counts it as a failure. */
  failed: boolean;
  reason: string;
  message: string;
}

/** What Kyverno printed about one test. */
export interface Block {
  /** How many policies it could load. */
  applied: number;
  /** Why it could not load others. Printed from 1.18 on. */
  loadErrors: string[];
  /** `Kind/namespace/name` of resources that the test holds twice. */
  duplicates: string[];
  answers: Answer[];
}

export interface Output {
  /** By the path of the test file. A test that began and did not finish has no block. */
  blocks: Map<string, Block | undefined>;
  /** Test files that Kyverno refused before it ran anything, with the reason. */
  unloadable: Map<string, string>;
  finished: boolean;
}

export const RESULTS_FOLLOW = '\n  Checking results ...\n';

/** `fileName` is the tests' unguessable name, so that no text from a policy or resource can pose as a heading. */
export function parseOutput(stdout: string, fileName: string): Output {
  const path = `(.*${fileName})`;
  const [preamble = '', ...parts] = stdout.split(new RegExp(String.raw`^Loading test .*?\( ${path} \) \.\.\.$`, 'm'));
  const blocks = new Map<string, Block | undefined>();
  for (let index = 0; index < parts.length; index += 2) blocks.set(parts[index] ?? '', blockOf(parts[index + 1] ?? ''));
  const errors = preamble.matchAll(new RegExp(String.raw`^ {2}Path: ${path}\n {4}Error: (.*)`, 'gm'));
  return {
    blocks,
    unloadable: new Map(Array.from(errors, ([, file = '', reason = '']) => [file, reason])),
    finished: /\nTest Summary: \d+ tests passed and \d+ tests failed\n*$/.test(stdout),
  };
}

function blockOf(text: string): Block | undefined {
  const split = text.lastIndexOf(RESULTS_FOLLOW);
  const table = split < 0 ? null : /^\[\]$|^\[$.*?^\]$/ms.exec(text.slice(split));
  if (!table) return undefined;
  const prose = text.slice(0, split);
  const applied = /^ {2}Applying (\d+) polic/m.exec(prose);
  if (!applied) throw unrecognised('no count of policies');
  const duplicates = prose.matchAll(/^ {2}warning: found duplicated resource (\S*) (\S*) (\S*)$/gm);
  return {
    applied: Number(applied[1]),
    loadErrors: Array.from(prose.matchAll(/^ {2}ERROR: .*?: (.*)$/gm), ([, reason = '']) => reason),
    duplicates: Array.from(duplicates, ([, kind, name, namespace]) => [kind, namespace, name].join('/')),
    answers: listAt(parseJson(table[0])).map(answerOf),
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw unrecognised('results that are not JSON');
  }
}

/** The pairs of objects that Kyverno found to differ, which it logs in full at `-v 4` and nowhere else. */
export function parseLog(stderr: string): { expected: unknown; actual: unknown }[] {
  const lines = stripVTControlCharacters(stderr).matchAll(/ Resource diff actual=(\{[^\n]*\}) expected=(\{[^\n]*\})/g);
  return Array.from(lines, ([, actual = '', expected = '']) => ({
    expected: parseJson(expected),
    actual: valueAt(parseJson(actual), 'Object'),
  }));
}

/** What follows the log, whose lines are coloured: why the process ended. */
export function lastWords(stderr: string): string {
  return stderr.includes('\x1b') ? stderr.slice(stderr.indexOf('\n', stderr.lastIndexOf('\x1b')) + 1) : stderr;
}

function answerOf(row: unknown): Answer {
  const column = (name: string): string => {
    const value = stringAt(row, name);
    if (value === undefined) throw unrecognised(`a result without ${name}`);
    return value;
  };
  const result = column('RESULT');
  if (!['Pass', 'Fail', 'Skip'].includes(result)) throw unrecognised(`the result "${result}"`);
  return {
    policy: column('POLICY'),
    rule: column('RULE'),
    resource: column('RESOURCE'),
    failed: result === 'Fail',
    reason: column('REASON'),
    message: column('Message'),
  };
}

export function unrecognised(what: string): CannotRun {
  return new CannotRun(
    'tool-failed',
    `kyverno's output is not what pinledger knows (${what}), so nothing can be said of the tests. ` +
      'Use a Kyverno CLI from 1.17 to 1.19, or update pinledger.',
  );
}
