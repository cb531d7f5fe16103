import { posix } from 'node:path';
import { at, isNull, itemsAt, mappingAt, NULL, origin, Scalar, toJson, type Data } from '../../data/data.js';
import {
  encoded,
  fromYaml,
  onKnownText,
  onText,
  printed,
  printf,
  sizeOf,
  type DataFunction,
} from '../../data/functions.js';
import { mergeAll } from '../../data/merge.js';
import { MAX_MATCHED_LENGTH, simplePattern } from '../../data/pattern.js';
import { hasUnknown, isUnknown, member, OTHER_KEYS, unknown } from '../../data/unknown.js';
import { toYaml } from '../../data/yaml.js';

const MAX_INDENT = 1000;

export function isTruthy(data: Data | undefined): boolean {
  if (data instanceof Scalar) return Boolean(data.value);
  return (data instanceof Map ? data.size : (data?.length ?? 0)) > 0;
}

function indent(width = '', text = ''): string {
  return text.replace(/^/gm, ' '.repeat(Math.min(Math.max(Number(width), 0), MAX_INDENT)));
}

function descend(data: Data | undefined, keys: readonly Data[]): Data | undefined {
  return keys.reduce((parent, key) => member(parent, printed(key)), data);
}

function split(separator: Data, text: Data): Scalar[] {
  return printed(text)
    .split(printed(separator))
    .map((part) => origin([text]).with(part));
}

/** Sprig takes the mapping first. helmfile takes it last, after a dotted path and perhaps a default. */
function get(...args: Data[]): Data | undefined {
  const [first, second] = args;
  if (first instanceof Map) return member(first, printed(second)) ?? new Scalar('');
  const found = printed(first).split('.').reduce(member, args.at(-1));
  return found ?? (args.length > 2 ? second : undefined);
}

function dict(...args: Data[]): Data {
  return new Map(args.flatMap((key, index) => (index % 2 === 0 ? [[printed(key), args[index + 1] ?? NULL]] : [])));
}

function filtered(data: Data, keeps: (key: string) => boolean): Data {
  return data instanceof Map ? new Map([...data].filter(([key]) => keeps(key))) : data;
}

/** Go's `Split` keeps no groups and takes a count, so only plain uses are worked out. */
function onPattern(compute: (pattern: RegExp, text: Data) => Data): DataFunction {
  return (pattern, text, ...count) => {
    const isPlain = count.every((each) => printed(each) === '-1' && !printed(pattern).includes('('));
    const compiled = isPlain && printed(text).length <= MAX_MATCHED_LENGTH && simplePattern(printed(pattern));
    return (
      [pattern, text].find(isUnknown) ??
      (compiled ? compute(compiled, text) : unknown('the result of a regular expression'))
    );
  };
}

export const normalize = (text = ''): string =>
  text
    .toLowerCase()
    .replace(/[^a-z\d.-]/g, '-')
    .replace(/^[-.]+|[-.]+$/g, '');

/** The part of Go's, Sprig's and helmfile's functions that pins and values are built with. Others give an unknown. */
export const functions: Readonly<Record<string, DataFunction>> = {
  and: (...args) => args.find((arg) => !isTruthy(arg)) ?? args.find(isUnknown) ?? args.at(-1),
  or: (...args) => args.find((arg) => isTruthy(arg) && !isUnknown(arg)) ?? args.find(isTruthy) ?? args.at(-1),
  not: (value) => (isUnknown(value) ? value : new Scalar(!isTruthy(value))),
  empty: (value) => (isUnknown(value) ? value : new Scalar(!isTruthy(value))),
  eq: onKnownText((first, ...others) => others.includes(first)),
  ne: onKnownText((a, b) => a !== b),
  lt: onKnownText((a, b) => Number(a) < Number(b)),
  le: onKnownText((a, b) => Number(a) <= Number(b)),
  gt: onKnownText((a, b) => Number(a) > Number(b)),
  ge: onKnownText((a, b) => Number(a) >= Number(b)),
  coalesce: (...args) => args.find(isTruthy),
  required: (_message, value) => value,

  index: (data, ...keys) => descend(data, keys),
  dig: (...args) => descend(args.at(-1), args.slice(0, -2)) ?? args.at(-2),
  get,
  getOrNil: get,
  hasKey: (data, key) => {
    const found = member(data, printed(key));
    return isUnknown(found) && !at(data, printed(key)) ? found : new Scalar(found !== undefined);
  },
  has: (item, list) =>
    [item, list].find(isUnknown) ?? new Scalar(itemsAt(list).some((other) => printed(other) === printed(item))),
  list: (...items) => items,
  dict,
  keys: (data) => [...mappingAt(data).keys()].filter((key) => key !== OTHER_KEYS).map((key) => new Scalar(key)),
  merge: (...layers) => mergeAll(layers.toReversed()),
  mergeOverwrite: (...layers) => mergeAll(layers),
  pick: (data, ...keys) => filtered(data, (key) => key === OTHER_KEYS || keys.map(printed).includes(key)),
  omit: (data, ...keys) => filtered(data, (key) => !keys.map(printed).includes(key)),
  deepCopy: (data) => data,
  concat: (...lists) => lists.flat(),
  first: (list) => member(list, '0'),
  last: (list) => (isUnknown(list) ? list : itemsAt(list).at(-1)),
  len: sizeOf,
  splitList: (separator, text) => (isUnknown(text) ? text : split(separator, text)),
  split: (separator, text) =>
    isUnknown(text) ? text : new Map(split(separator, text).map((part, index) => [`_${index}`, part])),
  regexSplit: onPattern((pattern, text) =>
    printed(text)
      .split(pattern)
      .map((part) => origin([text]).with(part)),
  ),
  regexMatch: onPattern((pattern, text) => new Scalar(pattern.test(printed(text)))),
  regexFind: onPattern((pattern, text) => origin([text]).with(pattern.exec(printed(text))?.[0] ?? '')),
  join: (separator, list) =>
    isUnknown(list) ? list : origin(itemsAt(list)).with(itemsAt(list).map(printed).join(printed(separator))),

  print: onText((...texts) => texts.join('')),
  printf: onText(printf),
  toString: onText((text = '') => text),
  quote: (value) => (isNull(value) ? value : onText((text) => JSON.stringify(text))(value)),
  squote: onText((text = '') => `'${text}'`),
  trim: onText((text = '') => text.trim()),
  indent: onText(indent),
  nindent: onText((width, text) => `\n${indent(width, text)}`),
  trimPrefix: onText((prefix = '', text = '') => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimSuffix: onText((suffix = '', text = '') =>
    suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : text,
  ),
  replace: onKnownText((old = '', next = '', text = '') => text.split(old).join(next)),
  lower: onKnownText((text = '') => text.toLowerCase()),
  upper: onKnownText((text = '') => text.toUpperCase()),
  trunc: onKnownText((size, text = '') => (Number(size) < 0 ? text.slice(Number(size)) : text.slice(0, Number(size)))),
  contains: onKnownText((part = '', text = '') => text.includes(part)),
  hasPrefix: onKnownText((prefix = '', text = '') => text.startsWith(prefix)),
  hasSuffix: onKnownText((suffix = '', text = '') => text.endsWith(suffix)),
  base: onKnownText((path = '') => posix.basename(path)),
  dir: onKnownText((path = '') => posix.dirname(path)),
  int: onKnownText((text = '') => parseInt(text, 10) || 0),
  normalize: onText((text = '') => (hasUnknown(text) ? text : normalize(text))),

  toYaml: (data) => encoded(toYaml(data).trimEnd(), data),
  toJson: (data) => encoded(toJson(data), data),
  fromYaml,
  fromJson: fromYaml,
  fromYamlArray: fromYaml,
};
