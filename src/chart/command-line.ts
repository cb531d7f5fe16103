import { parse, type ParseEntry } from 'shell-quote';
import { listAt } from '../core/values.js';
import type { Controller } from './controller.js';
import { expand, textOf, unknown, type Lookup } from './environment.js';

const SHELL = /(^|\/)(ba|da|a|z)?sh$/;
const RUNS_SCRIPT = /^-[a-z]*c[a-z]*$/;
/** Stands between two commands of a script, so that a bare flag does not take the next one as its value. */
const BREAK = '--';

/** The words that the container is started with, those of an `sh -c` script included. */
export function commandLineOf({ spec }: Controller, lookup: Lookup): string[] {
  const words = [...listAt(spec, 'command'), ...listAt(spec, 'args')].map((word) => expand(textOf(word), lookup));
  const shell = words.findIndex((word) => SHELL.test(word));
  const option = shell < 0 ? -1 : words.findIndex((word, index) => index > shell && RUNS_SCRIPT.test(word));
  if (option < 0) return words;
  const [script = '', ...rest] = words.slice(words[option + 1] === '--' ? option + 2 : option + 1);
  return [...scriptWords(script, lookup), BREAK, ...rest];
}

/** Every value that a flag is given, in order. Both `-name` and `--name` count, and a bare flag is "true". */
export function flagValues(words: readonly string[], isWanted: (name: string) => boolean): string[] {
  return words.flatMap((word, index) => {
    const [, name, value] = /^--?([^=\s-][^=\s]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (name === undefined) return [];
    if (!isWanted(name)) return name.startsWith('no-') && isWanted(name.slice(3)) && !value ? ['false'] : [];
    const next = words[index + 1];
    return [value ?? (next === undefined || /^-\D/.test(next) ? 'true' : next)];
  });
}

function scriptWords(script: string, lookup: Lookup): string[] {
  const assigned = new Set(Array.from(script.matchAll(/(?:^|[\s;])(\w+)=/g), ([, name]) => name));
  const computed = unknown("the container's start-up script");
  const variable = (reference: string): string => {
    const [, name = '', fallback] = /^(\w+)(?::?-(.*))?$/.exec(reference) ?? [];
    if (reference === '@' || reference === '*') return '';
    return name === '' || assigned.has(name) ? computed : (lookup(name) ?? fallback ?? computed);
  };
  const lines = script
    .replace(/\\\r?\n/g, ' ')
    .replace(/\$\([^()]*\)|`[^`]*`/g, computed)
    .split('\n');
  try {
    return lines.flatMap((line) => [...parse(line, variable, { splitUnquoted: true }).map(wordOf), BREAK]);
  } catch {
    return [computed];
  }
}

function wordOf(entry: ParseEntry): string {
  if (typeof entry === 'string') return entry;
  return 'pattern' in entry ? entry.pattern : BREAK;
}
