import { posix } from 'node:path';
import { isNull, itemsAt, mappingAt, NULL, Scalar, toJson, type Data } from '../../data/data.js';
import { isUnknown, isWhollyUnknown, member, OTHER_KEYS } from '../../data/unknown.js';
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
import { toYaml } from '../../data/yaml.js';
import { functions as sprig } from '../template/functions.js';

const same: DataFunction = (value) => value;
const arithmetic = (compute: (a: number, b: number) => number | boolean): DataFunction =>
  onKnownText((a, b) => compute(Number(a), Number(b)));

export function isTrue(data: Data | undefined): boolean {
  return printed(data) === 'true';
}

function equals(a: Data, b: Data, wanted: boolean): Data {
  // Whatever a cluster will say, it is not null.
  const undecided = isNull(a) || isNull(b) ? undefined : [a, b].find(isUnknown);
  return undecided ?? new Scalar((toJson(a) === toJson(b)) === wanted);
}

function logic(decisive: boolean): DataFunction {
  return (...args) =>
    args.find((arg) => !isUnknown(arg) && isTrue(arg) === decisive) ?? args.find(isUnknown) ?? new Scalar(!decisive);
}

function onCollection(compute: (data: Data, ...args: Data[]) => Data | undefined): DataFunction {
  return (data, ...args) => (isUnknown(data) ? data : compute(data, ...args));
}

function flatten(data: Data): Data[] {
  return Array.isArray(data) ? data.flatMap(flatten) : [data];
}

/** Terraform's operators, and the functions that pins and values are built with. Others give an unknown. */
export const functions: Readonly<Record<string, DataFunction | undefined>> = {
  '==': (a, b) => equals(a, b, true),
  '!=': (a, b) => equals(a, b, false),
  '&&': logic(false),
  '||': logic(true),
  '!': onKnownText((text) => text !== 'true'),
  '-': (...args) => arithmetic((a, b) => (args.length === 1 ? -a : a - b))(...args),
  '+': arithmetic((a, b) => a + b),
  '*': arithmetic((a, b) => a * b),
  '/': arithmetic((a, b) => a / b),
  '%': arithmetic((a, b) => a % b),
  '<': arithmetic((a, b) => a < b),
  '<=': arithmetic((a, b) => a <= b),
  '>': arithmetic((a, b) => a > b),
  '>=': arithmetic((a, b) => a >= b),

  coalesce: (...args) => args.find((arg) => printed(arg) !== ''),
  lookup: (data, key, ...fallback) => member(data, printed(key)) ?? fallback[0],
  merge: (...maps) =>
    new Map(
      maps.flatMap((map): [string, Data][] => (isWhollyUnknown(map) ? [[OTHER_KEYS, map]] : [...mappingAt(map)])),
    ),
  concat: (...lists) => lists.flat(),
  flatten,
  compact: onCollection((list) => itemsAt(list).filter((item) => printed(item) !== '')),
  element: onCollection((list, index) => itemsAt(list)[Number(printed(index)) % itemsAt(list).length]),
  index: onCollection((list, item) => {
    const position = itemsAt(list).findIndex((other) => toJson(other) === toJson(item));
    return position < 0 ? [item, ...itemsAt(list)].find(isUnknown) : new Scalar(position);
  }),
  one: onCollection((list) => itemsAt(list)[0] ?? NULL),
  keys: onCollection((map) => [...mappingAt(map).keys()].sort().map((key) => new Scalar(key))),
  values: onCollection((map) => [...mappingAt(map).keys()].sort().map((key) => member(map, key) ?? NULL)),
  contains: (list, item) => sprig.has?.(item, list),
  length: sizeOf,
  toset: same,
  tolist: same,
  tomap: same,
  distinct: same,
  sensitive: same,
  nonsensitive: same,
  abspath: same,
  tostring: onText((text = '') => text),
  tonumber: onKnownText((text) => Number(text)),
  tobool: onKnownText((text) => text === 'true'),

  format: onText(printf),
  join: sprig.join,
  split: sprig.splitList,
  lower: sprig.lower,
  upper: sprig.upper,
  trimspace: sprig.trim,
  chomp: onText((text = '') => text.trimEnd()),
  trimprefix: (text, prefix) => sprig.trimPrefix?.(prefix, text),
  trimsuffix: (text, suffix) => sprig.trimSuffix?.(suffix, text),
  replace: (text, old, next) => sprig.replace?.(old, next, text),
  indent: (width, text) => onText((indented = '') => indented.trimStart())(sprig.indent?.(width, text) ?? NULL),
  dirname: onKnownText((path = '') => posix.dirname(path)),
  basename: onKnownText((path = '') => posix.basename(path)),

  yamlencode: (data) => encoded(toYaml(data), data),
  jsonencode: sprig.toJson,
  yamldecode: fromYaml,
  jsondecode: fromYaml,
};
