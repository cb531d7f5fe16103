import { posix } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { isRecord, listAt, stringAt, unique, valueAt } from '../core/values.js';
import { parseYaml } from '../yaml/document.js';
import { commandLineOf, flagValues } from './command-line.js';
import { programName, type Controller } from './controller.js';
import { environmentOf, isWhollyUnknown, renderedObject, textOf, unknownIn, type Lookup } from './environment.js';
import type { Manifest } from './types.js';

export interface Variable {
  name: string;
  value: string;
}

/** `unknown` names what only a cluster can tell, such as "Secret lb-settings", or the `variable` that may set a flag. */
export type Setting = { value: string } | { unknown: string; variable?: Variable };

const GATES_FLAG = /feature[-_]?gates?$/i;
const SWITCH = /^(true|false)$/i;
const TRUTH: Readonly<Record<string, string>> = { '1': 'true', t: 'true', '0': 'false', f: 'false' };

/** What the rendered controller is told. Undefined where it is told nothing, so that the source's default holds. */
export function settingOf(controller: Controller, kind: 'flag' | 'gate' | 'env', name: string): Setting | undefined {
  const lookup = environmentOf(controller);
  if (kind === 'env') return asSetting(lookup(name));
  const words = commandLineOf(controller, lookup);
  const given = kind === 'flag' ? flagOf(words, name) : gateOf(controller, words, lookup, name);
  const setting = asSetting(given ?? unknownArgument(words));
  return setting ?? (kind === 'flag' ? flagByVariable(controller, lookup, name) : undefined);
}

/** Many flag libraries also read PROGRAM_FLAG_NAME. The render does not tell whether this one does. */
function flagByVariable(controller: Controller, lookup: Lookup, flag: string): Setting | undefined {
  const { container, image, spec } = controller;
  const programs = [image, stringAt(spec, 'command', 0) ?? '', container].map(programName);
  for (const program of programs) {
    const name = `${program}_${flag}`.toUpperCase().replace(/\W/g, '_');
    const setting = asSetting(ownVariable(controller, lookup, name));
    if (setting && 'value' in setting) return { unknown: `${name}=${setting.value}`, variable: { name, ...setting } };
    if (setting) return setting;
  }
  return undefined;
}

/** Any imported Secret could hold a variable, which is no reason to doubt every setting. */
function ownVariable({ spec }: Controller, lookup: Lookup, name: string): string | undefined {
  const value = lookup(name);
  const isDeclared = listAt(spec, 'env').some((entry) => stringAt(entry, 'name') === name);
  return isDeclared || unknownIn(value ?? '') === undefined ? value : undefined;
}

/** Every value that a setting is given, as a flag may be several. Undefined where only a cluster knows one. */
export function valuesOf(controller: Controller, kind: 'flag' | 'gate' | 'env', name: string): string[] | undefined {
  const setting = settingOf(controller, kind, name);
  if (setting && 'unknown' in setting) return undefined;
  if (kind !== 'flag') return setting ? [setting.value] : [];
  const words = commandLineOf(controller, environmentOf(controller));
  return unknownArgument(words) === undefined ? flagValues(words, (flag) => flag === name) : undefined;
}

/** The names of the flags and gates that the rendered controller is given. */
export function namesGiven(controller: Controller): { flag: string[]; gate: string[] } {
  const lookup = environmentOf(controller);
  const words = commandLineOf(controller, lookup);
  const gates = gateItems(controller, words, lookup).map((item) => /^[+-]?(\w+)\s*(?:=|$)/.exec(item)?.[1]);
  const inFiles = namedFiles(controller, words).map((file) => valueAt(file, 'featureGates'));
  return {
    flag: unique(words.flatMap((word) => /^--?([a-z][\w.-]*)(?:=|$)/i.exec(word)?.[1] ?? [])),
    gate: unique([...gates.flatMap((name) => name ?? []), ...inFiles.filter(isRecord).flatMap(Object.keys)]),
  };
}

/** What the rendered ConfigMaps hold, by dotted path: their own keys, and those of the YAML or JSON in them. */
export function configuredFields(manifests: readonly Manifest[]): Map<string, string> {
  const flatten = (path: string, value: unknown): [string, string][] => [
    [path, textOf(value)],
    ...Object.entries(isRecord(value) ? value : {}).flatMap(([key, each]) => flatten(`${path}.${key}`, each)),
  ];
  const entries = manifests.flatMap(({ kind, data }) =>
    kind === 'ConfigMap' && isRecord(data) ? Object.entries(data) : [],
  );
  return new Map(
    entries.flatMap(([key, text]) => {
      const file = parsed(textOf(text));
      return flatten(`.${key}`, isRecord(file) ? file : text);
    }),
  );
}

function asSetting(text: string | undefined): Setting | undefined {
  if (text === undefined) return undefined;
  const origin = unknownIn(text);
  return origin === undefined ? { value: text } : { unknown: origin };
}

/** A repeated flag may replace its earlier values or add to them, so they are kept in sight. A switch only replaces. */
function flagOf(words: readonly string[], name: string): string | undefined {
  const values = flagValues(words, (flag) => flag === name);
  const last = values.at(-1);
  if (last === undefined || unique(values).length === 1 || values.every((value) => SWITCH.test(value))) return last;
  return `${last} (after ${values.slice(0, -1).join(', ')})`;
}

/** Whether a value tells of a flag that was given several. */
export function isRepeated(value: string): boolean {
  return / \(after .*\)$/s.test(value);
}

/** An argument that is wholly unknown could be any flag, unless it is the value of the one before it. */
function unknownArgument(words: readonly string[]): string | undefined {
  return words.find((word, index) => isWhollyUnknown(word) && !/^--?\w[^=]*$/.test(words[index - 1] ?? ''));
}

function gateOf(controller: Controller, words: readonly string[], lookup: Lookup, name: string): string | undefined {
  const values = gateItems(controller, words, lookup).map((item) => gateValue(item, name));
  return values.findLast((value) => value !== undefined) ?? gateInFile(controller, words, name);
}

function gateItems(controller: Controller, words: readonly string[], lookup: Lookup): string[] {
  const lists = [ownVariable(controller, lookup, 'FEATURE_GATES') ?? ''];
  const items = [...lists, ...flagValues(words, (flag) => GATES_FLAG.test(flag))].flatMap((list) => list.split(','));
  return items.map((item) => item.trim());
}

/** `Name=true`, or `Name`, `+Name` and `-Name`. */
function gateValue(item: string, name: string): string | undefined {
  const [key = '', value] = item.split('=').map((part) => part.trim());
  if (unknownIn(key) !== undefined) return key;
  if (key.replace(/^[+-]/, '') !== name) return undefined;
  if (value === undefined) return String(!key.startsWith('-'));
  return unknownIn(value) === undefined ? (TRUTH[value.toLowerCase()] ?? value.toLowerCase()) : value;
}

function gateInFile(controller: Controller, words: readonly string[], name: string): string | undefined {
  const values = namedFiles(controller, words).map((file) => valueAt(file, 'featureGates', name));
  const value = values.findLast((each) => each !== undefined);
  return value === undefined ? undefined : textOf(value);
}

/** The files that the command line names and a rendered ConfigMap provides. */
function namedFiles(controller: Controller, words: readonly string[]): unknown[] {
  const named = new Set(words.map((word) => word.slice(word.indexOf('=') + 1)));
  const files = listAt(controller.spec, 'volumeMounts').flatMap((mount) => mountedFiles(controller, mount));
  return files.filter(([path]) => named.has(path)).map(([, text]) => parsed(text));
}

function mountedFiles(controller: Controller, mount: unknown): [path: string, text: string][] {
  const volumes = listAt(controller.pod, 'spec', 'volumes');
  const volume = valueAt(
    volumes.find((each) => stringAt(each, 'name') === stringAt(mount, 'name')),
    'configMap',
  );
  const data = valueAt(renderedObject(controller, 'ConfigMap', stringAt(volume, 'name') ?? ''), 'data');
  return Object.entries(isRecord(data) ? data : {}).map(([key, text]) => {
    const file =
      stringAt(
        listAt(volume, 'items').find((item) => stringAt(item, 'key') === key),
        'path',
      ) ?? key;
    const inside = posix.relative(`/${stringAt(mount, 'subPath') ?? ''}`, `/${file}`);
    return [inside.startsWith('..') ? '' : posix.join(stringAt(mount, 'mountPath') ?? '', inside), textOf(text)];
  });
}

function parsed(text: string): unknown {
  try {
    return parseYaml(text, 'A mounted file', { allowDuplicateKeys: true })[0]?.value;
  } catch (error) {
    // Not every configuration file is YAML.
    if (error instanceof CannotRun) return undefined;
    throw error;
  }
}
