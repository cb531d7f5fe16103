import { posix } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { listed } from '../core/words.js';
import { fullName, type Declaration, type Program } from '../go/index.js';

const ENTRY = /^([^:]*):(?:\(?\*?([\p{L}\d_]+)\)?\.)?([\p{L}_][\p{L}\d_]*)$/u;

/** The function at exactly the place that `entry` names. */
export function functionAt(program: Program, entry: string): Declaration | undefined {
  const { directory, receiver, name } = parseEntry(entry);
  const declaration = program.packageIn(directory).find(name, receiver);
  return declaration?.kind === 'func' ? declaration : undefined;
}

/** The one function of the entry's name, receiver and letter case aside. */
export function movedFunction(program: Program, entry: string): Declaration {
  const { name } = parseEntry(entry);
  const mention = new RegExp(`func.*\\b${name}\\b`, 'i');
  const candidates = program.files
    .filter((file) => mention.test(file.bytes.toString('latin1')))
    .flatMap((file) =>
      file.sections
        .filter((section) => section.keyword === 'func' && section.name?.toLowerCase() === name.toLowerCase())
        .flatMap((section) => file.declarations(section)),
    );
  const [only, another] = candidates;
  if (only && !another) return only;
  const advice = only
    ? `It could be ${listed(candidates.map(fullName), 20)}. Name the one that decides.`
    : `Nor has it any function named ${name}. Find the function that decides now, and name that.`;
  throw new CannotRun('entry-not-found', `The source has no ${entry}. ${advice}`);
}

function parseEntry(entry: string): { directory: string; receiver: string | undefined; name: string } {
  const [, directory = '', receiver, name] = ENTRY.exec(entry) ?? [];
  if (name === undefined) {
    throw new CannotRun(
      'usage',
      `"${entry}" names no function. Write directory:Function or directory:Receiver.Method.`,
    );
  }
  return { directory: posix.join('.', directory).replace(/\/$/, ''), receiver, name };
}
