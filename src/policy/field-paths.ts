import { unique } from '../core/values.js';
import { isInScope, type Site, type Span, type Variable } from './sites.js';

/** In one scalar. Far more than anyone writes, and it keeps the work on a huge one linear. */
export const MAX_MENTIONS = 500;
/** That stand for one part of a path. */
const MAX_VARIABLES = 50;
const LONGEST_MACRO = 2000;
const FIELD_PATH = /^[A-Za-z_]\w*(?:\[[^\]]*\])?(?:\.[A-Za-z_]\w*(?:\[[^\]]*\])?)+$/;
/** After a name: the end of its quotes or of `[a, b]`, an index or filter, a default, a pointer's index. */
const PASSED_OVER = String.raw`(?:['"]\]|"|(?:,\s*\w+){0,4}\]|\[[^\][]{0,200}\]|\.orValue\([^()]{0,200}\)|/(?:\d+|-)){0,6}`;
const SELECTOR = String.raw`(?:\s*\.\s*\??"?|\.\[(?:\w+,\s*){1,4}|\.?\[\??\s*['"]?|/)`;
const GOES_ON = new RegExp(String.raw`${PASSED_OVER}\s*\.\s*\??"?\w+(?![\w(])`, 'y');

/** Where a site reads the part of a path that has been followed so far. */
type Finder = (site: Site) => Span[];

/** Finds the last name of `spec.type` wherever the `sites` of one policy reach it. Nothing, if `text` is no path. */
export function fieldFinder(text: string, sites: readonly Site[]): Finder {
  if (!FIELD_PATH.test(text)) return () => [];
  const names = text.replace(/\[[^\]]*\]/g, '').split('.');
  const [first = '', ...rest] = names;
  const accesses = rest.reduce<Finder>(
    (parent, name) => selecting(throughVariables(parent, sites), name),
    ({ code }) => wordsIn(code, first),
  );
  return (site) => [...accesses(site), ...nestedKey(site, names)];
}

/** One step of a path, as JMESPath, CEL and JSON pointers may write it. */
function selecting(parent: Finder, name: string): Finder {
  const step = new RegExp(String.raw`${PASSED_OVER}${SELECTOR}${name}(?![\w-])`, 'y');
  return (site) =>
    unique(parent(site).flatMap(({ end }) => [end, ...itemsOfMacro(site.code, end)]))
      .slice(0, MAX_MENTIONS)
      .flatMap((start) => {
        step.lastIndex = start;
        return step.test(site.code) ? [{ start: step.lastIndex - name.length, end: step.lastIndex }] : [];
      });
}

/** A variable or a `foreach` element that is made of `spec.ports`, and not of a field of it, stands for it. */
function throughVariables(direct: Finder, sites: readonly Site[]): Finder {
  const variables: Variable[] = [];
  const find: Finder = (site) => [
    ...direct(site),
    ...variables.flatMap((variable) => (isInScope(variable, site) ? wordsIn(site.code, variable.reference) : [])),
  ];
  const endsThere = (code: string, { end }: Span): boolean => {
    GOES_ON.lastIndex = end;
    return !GOES_ON.test(code);
  };
  // Outer ones first, since a variable may be made of another.
  const definitions = sites.flatMap((site) => (site.defines ? [{ site, variable: site.defines }] : []));
  for (const { site, variable } of definitions.sort((a, b) => a.variable.scope.length - b.variable.scope.length)) {
    if (variables.length < MAX_VARIABLES && find(site).some((span) => endsThere(site.code, span))) {
      variables.push(variable);
    }
  }
  return find;
}

/** After `ports` in `ports.exists(p, p.protocol == 'UDP')`, the path goes on from each `p`. */
function itemsOfMacro(code: string, from: number): number[] {
  const macro = code.slice(from, from + LONGEST_MACRO);
  const item = new RegExp(String.raw`^${PASSED_OVER}\s*\.\w+\(\s*(\w+)\s*,`).exec(macro)?.[1];
  return item === undefined ? [] : wordsIn(macro, item).map(({ end }) => from + end);
}

function wordsIn(code: string, word: string): Span[] {
  const matches = code.includes(word) ? code.matchAll(new RegExp(String.raw`(?<![\w-])${word}(?![\w-])`, 'g')) : [];
  return Array.from(matches, ({ index }) => ({ start: index, end: index + word.length })).slice(0, MAX_MENTIONS);
}

function nestedKey({ language, keys, code }: Site, names: readonly string[]): Span[] {
  const last = names.at(-1) ?? '';
  if (language !== 'key' || !names.every((name, index) => keys.at(index - names.length) === name)) return [];
  const start = code.lastIndexOf(last);
  return [{ start, end: start + last.length }];
}
