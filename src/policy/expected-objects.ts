import { isDeepStrictEqual } from 'node:util';
import { stringAt } from '../core/values.js';
import { listed } from '../core/words.js';
import { differenceInEmptyValues } from './empty-values.js';
import { objectsIn } from './manifests.js';
import type { Row } from './row.js';
import { pathIn, type Suite } from './suites.js';
import { objectFilesOf, type Expectation } from './test-file.js';
import type { Failure } from './verdict.js';

/** A row, with the objects that the engine made for it and held against its file. */
export interface Comparison {
  row: Row;
  expectation: Expectation;
  made: readonly unknown[];
  /** Whether the row stands for all of its file, and not just for the resource that it names. */
  coversFile: boolean;
}

const MAX_SHOWN = 200;

export function expectedObjects(suite: Suite, path: string): readonly unknown[] {
  return objectsIn(suite.files.get(pathIn(suite, path)));
}

/** As Kyverno prints a resource, and as it looks up an expected object: `apiVersion/Kind/namespace/name`. */
export function idOf(object: unknown): string {
  const [namespace, name] = [stringAt(object, 'metadata', 'namespace'), stringAt(object, 'metadata', 'name')];
  return [stringAt(object, 'apiVersion'), stringAt(object, 'kind'), namespace || 'default', name].join('/');
}

function labelOf(object: unknown): string {
  return idOf(object).split('/').slice(-3).join('/');
}

/** What is wrong with objects that Kyverno has found equal to the expected ones. */
export function faultIn(suite: Suite, expectation: Expectation, made: readonly unknown[]): Failure | undefined {
  if (made.length === 0) {
    const message = 'Kyverno did not show the object that it made, so empty maps and lists were not compared.';
    return { code: 'row-not-checked', message };
  }
  const expected = objectFilesOf(expectation).flatMap((path) => expectedObjects(suite, path));
  for (const object of made) {
    const [wanted, ...namesakes] = expected.filter((each) => idOf(each) === idOf(object));
    if (namesakes.some((each) => !isDeepStrictEqual(each, wanted))) {
      const message = `${labelOf(object)} is expected in more than one form, and Kyverno compares only the first. Keep one.`;
      return { code: 'row-not-checked', message };
    }
    const difference = differenceInEmptyValues(wanted, object);
    if (!difference) continue;
    const path = difference.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
    const message =
      `\`${path.slice(1)}\` of ${labelOf(object)} is ${shown(difference.actual)} in the result and ` +
      `${shown(difference.expected)} in the expected object. Kyverno overlooks empty maps and lists. ` +
      'Correct the policy or that file.';
    return { code: 'expectation-not-met', message };
  }
  return undefined;
}

function shown(value: unknown): string {
  const text = value === undefined ? 'absent' : JSON.stringify(value);
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
}

/** Kyverno looks up what was made among what is expected, and never the reverse. Rows may share a file. */
export function withUnmadeObjects(suite: Suite, comparisons: readonly Comparison[]): Row[] {
  const unmade = new Map<Comparison, string[]>();
  const filesOf = ({ expectation }: Comparison): string[] => objectFilesOf(expectation).map((p) => pathIn(suite, p));
  for (const file of new Set(comparisons.flatMap(filesOf))) {
    const sharing = comparisons.filter((each) => filesOf(each).includes(file));
    // A row that fails already is the likely cause.
    if (sharing.some(({ row }) => row.finding)) continue;
    const made = new Set(sharing.flatMap((each) => each.made.map(idOf)));
    for (const object of objectsIn(suite.files.get(file)).filter((each) => !made.has(idOf(each)))) {
      for (const each of answerableFor(object, sharing))
        unmade.set(each, [...(unmade.get(each) ?? []), labelOf(object)]);
    }
  }
  return comparisons.map((comparison) => {
    const { row } = comparison;
    const labels = unmade.get(comparison);
    if (!labels) return row;
    const message =
      `The row's file of expected objects has ${listed(labels, 5)}, which no row that names the file made. ` +
      'Correct the policy or that file.';
    const { file, line } = row;
    return { ...row, finding: { code: 'expectation-not-met', severity: 'error', message, file, line } };
  });
}

/** An object that is named after a trigger, or lies in it, is that trigger's. If that is skipped, nobody promises it. */
function answerableFor(object: unknown, sharing: readonly Comparison[]): Comparison[] {
  const names = idOf(object).split('/').slice(-2);
  const owners = sharing.filter(({ row }) => names.includes(row.resource?.split('/').at(-1) ?? ''));
  return (owners.length > 0 ? owners : sharing).filter(({ row, coversFile }) => coversFile && row.expected === 'pass');
}
