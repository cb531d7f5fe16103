// The keys, fields and literals that a policy or its mirror tests, whether or not the controller reads them.
import type { Mirror } from '../config/load.js';
import { listAt, stringAt, valueAt } from '../core/values.js';
import { isLiteral, type Step } from '../decision/data.js';
import type { Literal } from '../decision/terms.js';
import type { Setup } from '../policy/apply.js';
import { ANCHOR, sitesOf, type Site } from '../policy/sites.js';
import { testedIn, type Meaning, type Names, type Tested } from './expressions.js';

const ROOT: Meaning[] = [{ path: [], isDirect: true }];
const MOST_PLACES_OF_A_NAME = 20;
const TOP_FIELDS: Names = new Map(
  ['metadata', 'spec', 'status', 'data'].map((name) => [name, [{ path: [name], isDirect: true }]]),
);

export function testedByMirror({ expect, waive }: Mirror): Tested[] {
  return [...expect, ...waive].flatMap(({ object }) => (object === undefined ? [] : testedIn(object, TOP_FIELDS)));
}

export function testedByPolicy({ policy, rule }: Setup): Tested[] {
  const { value } = policy.document;
  const sites = sitesOf(policy).filter((site) => rule === undefined || site.rule === undefined || site.rule === rule);
  const names = new Map(['object', 'request.object'].map((name) => [name, ROOT]));
  // Variables first, since a condition may be written above those that it uses.
  return [...sites.filter(({ defines }) => defines), ...sites.filter(({ defines }) => !defines)].flatMap((site) => {
    const { language, path, code, defines } = site;
    if (language === 'key') return inPiece(site, valueAt(value, ...path));
    const compared = path.at(-1) === 'key' ? literalsAt(valueAt(value, ...path.slice(0, -1), 'value')) : [];
    const tested = testedIn(code, names, compared);
    if (defines) names.set(defines.reference, standsFor(site, names, tested).slice(0, MOST_PLACES_OF_A_NAME));
    return [...tested, ...inMatch(site, value)];
  });
}

/** A variable that is no more than a place stands for it. Any other may pass on the value of each place that it reads. */
function standsFor({ code, defines }: Site, names: Names, tested: readonly Tested[]): Meaning[] {
  const keyMap = /(annotations|labels)\b(?!\s*[.[](?!orValue))/.exec(code)?.[1];
  if (keyMap && tested.length === 0) return [{ path: ['metadata', keyMap], isDirect: true }];
  const isPlain = tested.length === 1 && testedIn(code, names, [null])[0]?.literals.includes(null) === true;
  const item = defines?.reference === 'element' ? [0] : [];
  return tested.map(({ path, isDirect }) => ({ path: [...path, ...item], isDirect: isPlain && isDirect }));
}

function literalsAt(value: unknown): Literal[] {
  return [value].flat().filter((each): each is Literal => isLiteral(each) && !String(each).includes('{{'));
}

/** A key of a pattern, of a selector, or under an anchor of a patch. */
function inPiece({ path, keys, output, text }: Site, value: unknown): Tested[] {
  const isTested = !output || path.some((step) => ANCHOR.test(String(step)));
  if (!isTested || !isLiteral(value) || path.includes('namespaceSelector')) return [];
  const literals = output && text.startsWith('+') ? [] : literalsAt(value);
  const start = path.findIndex((step) => ['pattern', 'anyPattern', 'patchStrategicMerge'].includes(String(step)));
  if (start >= 0 && !path.includes('foreach')) {
    const inside = path.slice(start + (path[start] === 'anyPattern' ? 2 : 1));
    const steps = inside.map((step): Step => (typeof step === 'number' ? 0 : (ANCHOR.exec(step)?.[2] ?? step)));
    return [{ path: steps, literals, isDirect: true }];
  }
  const keyMap = { matchLabels: 'labels', annotations: 'annotations' }[String(path.at(-2))];
  return keyMap && keys.length === 1 ? [{ path: ['metadata', keyMap, text], literals, isDirect: true }] : [];
}

function inMatch({ path, text }: Site, policy: unknown): Tested[] {
  if (path.at(-2) === 'namespaces') return [{ path: ['metadata', 'namespace'], literals: [text], isDirect: true }];
  if (path.at(-3) !== 'matchExpressions' || path.at(-1) !== 'key' || path.includes('namespaceSelector')) return [];
  const expression = valueAt(policy, ...path.slice(0, -1));
  const label = ['metadata', 'labels', stringAt(expression, 'key') ?? ''];
  return [{ path: label, literals: literalsAt(listAt(expression, 'values')), isDirect: true }];
}
