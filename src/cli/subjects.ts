// What `evaluate` and `table` share: the decisions that they are asked about, and `--given`.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import { closest, listed, quoted } from '../core/words.js';
import { givableIds } from '../decision/explore/places.js';
import { logics, warmUp } from '../derive/derive.js';
import type { Subject } from '../gate/subject.js';
import { absoluteLocation, openSource } from '../source/source.js';
import type { Terminal } from './terminal.js';

export interface SubjectOptions {
  ref?: string;
  entry?: string[];
  opaque?: string[];
  given?: string[];
}

/** With an entry, `target` is a source. Without, it is the name of a configured decision. */
export async function subjectsOf(terminal: Terminal, target: string, options: SubjectOptions): Promise<Subject[]> {
  const given = Object.fromEntries((options.given ?? []).map(parseGiven));
  const subjects = await (options.entry ? fromSource : fromConfiguration)(terminal, target, options);
  return subjects.map((subject) => ({
    ...subject,
    given: { ...subject.given, ...given },
    open: subject.open?.filter((id) => !Object.hasOwn(given, id)),
  }));
}

/** A misspelt id would leave a default in place, and so give a wrong answer in silence. */
export function requireKnown(
  subjects: readonly Subject[],
  { given = [] }: SubjectOptions,
  further: readonly string[] = [],
): void {
  const ids = unique([...subjects.flatMap(({ variants }) => givableIds(variants)), ...further]);
  for (const [id] of given.map(parseGiven)) {
    if (ids.some((each) => each === id || each.startsWith(`${id}.`))) continue;
    const meant = ids.find((each) => each.endsWith(`:${id}`)) ?? closest(id, ids);
    const remedy = meant
      ? `Did you mean ${meant}?`
      : ids.length > 0
        ? `It takes ${listed(ids)}.`
        : 'It reads only the object.';
    throw new CannotRun('usage', `--given ${id} names no input that the decision can be given. ${remedy}`);
  }
}

async function fromSource(
  { host, cwd }: Terminal,
  location: string,
  { ref, entry = [], opaque }: SubjectOptions,
): Promise<Subject[]> {
  const source = await openSource(host, absoluteLocation(location, cwd), ref, warmUp);
  const found = await logics(host, source, entry, { opaque });
  return found.map(({ decision, variants }) => ({ about: { entry: decision.entry }, variants }));
}

async function fromConfiguration(
  terminal: Terminal,
  name: string,
  { ref, opaque }: SubjectOptions,
): Promise<Subject[]> {
  const { repositoryAt } = await import('./repository.js');
  const isSource = /[/:]|^\./.test(name) || existsSync(resolve(terminal.cwd, name, 'go.mod'));
  if (isSource || ref !== undefined || opaque) {
    const message = 'Name the deciding function with --entry. Without it, give only the name of a configured decision.';
    throw new CannotRun('usage', message);
  }
  const { subjectsNamed } = await import('../gate/use-cases/subjects.js');
  return subjectsNamed(repositoryAt(terminal), terminal.host, name);
}

/** What does not look like JSON is text, so that a plain word needs no second pair of quotes. */
function parseGiven(text: string): [id: string, value: unknown] {
  const [, id, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (id === undefined)
    throw new CannotRun('usage', `--given ${quoted(text)} has no value. Write ID=JSON, such as flag:mode='"fast"'.`);
  try {
    return [id, JSON.parse(value)];
  } catch (error) {
    if (!/^\s*["[{]/.test(value)) return [id, value];
    throw new CannotRun('usage', `The value of --given ${id} is not valid JSON: ${messageOf(error)}.`);
  }
}
