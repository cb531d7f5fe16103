import type * as z from 'zod';
import { CannotRun } from '../core/cannot-run.js';
import type { Code } from '../core/codes.js';
import { isRecord, valueAt } from '../core/values.js';
import { closest, quoted } from '../core/words.js';
import { parseYaml, type YamlDocument, type YamlOptions } from './document.js';
import type { Path } from './nodes.js';

/** The one document of a file of ours. */
export function parseSingle(text: string, file: string, options: YamlOptions & { code: Code }): YamlDocument {
  const conflict = text.split('\n').findIndex((line) => line.startsWith('<<<<<<< '));
  if (conflict >= 0) {
    throw new CannotRun(options.code, `${file} has a merge conflict. Resolve it.`, { file, line: conflict + 1 });
  }
  const [document, second] = parseYaml(text, file, options).filter(({ value }) => value !== null);
  if (!document) throw new CannotRun(options.code, `${file} is empty. Restore it, or delete it.`, { file, line: 1 });
  if (second) {
    const message = `${file} holds more than one YAML document. Merge them into one.`;
    throw new CannotRun(options.code, message, { file, line: second.lineOf([]) });
  }
  return document;
}

/** The document's value in the schema's shape, or one error on the line of the first fault. */
export function validated<T>(document: YamlDocument, schema: z.ZodType<T>, code: Code, knownKeys: string[]): T {
  const value = structuredClone(document.value);
  let result = schema.safeParse(value);
  if (!result.success) {
    for (const issue of result.error.issues) retype(value, issue, document);
    result = schema.safeParse(value);
  }
  if (result.success) return result.data;

  // A misspelt key also shows as a missing one; the misspelling is the cause.
  const { issues } = result.error;
  const issue = issues.find((each) => each.code === 'unrecognized_keys') ?? issues[0];
  if (!issue) throw result.error;
  const path = issue.code === 'unrecognized_keys' ? [...pathOf(issue), ...issue.keys.slice(0, 1)] : pathOf(issue);
  const message = describe(issue, path, valueAt(value, ...path), knownKeys);
  throw new CannotRun(code, message, { file: document.file, line: document.lineOf(path) });
}

function pathOf(issue: z.core.$ZodIssue): Path {
  return issue.path.map((step) => (typeof step === 'number' ? step : String(step)));
}

/** Quotes do not decide the type: an unquoted `1.10` is text where the schema wants text, and `"3"` a number likewise. */
function retype(value: unknown, issue: z.core.$ZodIssue, document: YamlDocument): void {
  const path = pathOf(issue);
  const [parent, found] = [valueAt(value, ...path.slice(0, -1)), valueAt(value, ...path)];
  if (!(isRecord(parent) || Array.isArray(parent))) return;
  const key = path.at(-1) ?? '';
  const wanted = wantedType(issue);
  if (wanted === 'string' && typeof found === 'number') Reflect.set(parent, key, document.textOf(path));
  if (wanted === 'number' && typeof found === 'string' && /^\d+$/.test(found)) Reflect.set(parent, key, Number(found));
}

function wantedType(issue: z.core.$ZodIssue): string | undefined {
  if (issue.code === 'invalid_value') return typeof issue.values[0];
  return issue.code === 'invalid_type' ? issue.expected : undefined;
}

const TYPE_NAMES: Partial<Record<string, string>> = {
  string: 'text',
  array: 'a list',
  object: 'a mapping',
  record: 'a mapping',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

function describe(issue: z.core.$ZodIssue, path: Path, found: unknown, knownKeys: string[]): string {
  const name = path.length > 0 ? `\`${path.join('.')}\`` : 'The file';
  if (issue.code === 'unrecognized_keys') {
    const meant = closest(String(path.at(-1)), knownKeys);
    return `${name} is not a known key. ${meant ? `Did you mean \`${meant}\`?` : 'Remove it, or move it where it belongs.'}`;
  }
  if (found === undefined) return `${name} is missing. Add it.`;
  switch (issue.code) {
    case 'invalid_type':
      return `${name} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}. Correct it.`;
    case 'invalid_value':
      return `${name} must be one of: ${issue.values.map(String).join(', ')}. It is ${JSON.stringify(found)}.`;
    case 'invalid_key':
      return `The name ${quoted(String(path.at(-1)))} is not usable: ${issue.issues[0]?.message ?? issue.message}.`;
    default:
      return `${name} is not usable: ${issue.message}.`;
  }
}
