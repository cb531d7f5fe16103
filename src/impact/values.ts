// The chart values that a bump leaves without effect. A cheap look at the two charts picks those worth rendering for.
import { isDeepStrictEqual } from 'node:util';
import type { ChartContents } from '../chart/contents.js';
import type { Manifest } from '../chart/types.js';
import type { Finding } from '../core/finding.js';
import { isRecord, uniqueBy, valueAt } from '../core/values.js';
import { listed } from '../core/words.js';
import { withValue } from '../decision/explore/places.js';
import type { Install } from './types.js';
import { placeOfPin } from './wording.js';

type Values = Record<string, unknown>;

/** One side of a bump, ready to be rendered with other values. */
export interface Renderable extends Install {
  /** The chart's name and version. */
  title: string;
  contents: ChartContents;
  values: Values;
  /** Undefined where the chart refuses them. */
  render(values: Values): Promise<Manifest[] | undefined>;
  /** What the chart's schema has against the values. */
  objection(): Promise<string | undefined>;
}

export const MOST_VALUES_TRIED = 24;
const PROBE = 'pinledger-probe';

export async function ignoredValues(
  before: Renderable,
  after: Renderable,
): Promise<{ findings: Finding[]; untried: number }> {
  const suspects = suspectsIn(before, after);
  const findings: Finding[] = [];
  for (const path of suspects.slice(0, MOST_VALUES_TRIED)) {
    if (!(await affects(after, path)) && (await affects(before, path))) findings.push(ignored(before, after, path));
  }
  return { findings, untried: Math.max(0, suspects.length - MOST_VALUES_TRIED) };
}

/** Only a warning, since the tool that installs the chart may be told elsewhere to skip the schema. */
export async function refusedBySchema(before: Renderable, after: Renderable): Promise<Finding[]> {
  const objection = after.pin.skipsSchema ? undefined : await after.objection();
  if (objection === undefined || (await before.objection()) !== undefined) return [];
  const message = `The schema of ${after.title} refuses the values, so Helm will not install it: ${objection}. Correct them.`;
  return [{ code: 'render-failed', severity: 'warning', message, ...placeOfPin(after), symbol: 'render:schema' }];
}

/** Of the values that are set on both sides, the outermost that the newer chart speaks of less than the older one. */
function suspectsIn(before: Renderable, after: Renderable): string[][] {
  const [was, is] = [before, after].map(knowledgeOf) as [Knowledge, Knowledge];
  const suspects = leavesOf(after.values).flatMap((leaf) => {
    const paths = leaf.map((_, index) => leaf.slice(0, index + 1));
    const lost = paths.find((path) => was.signsOf(path).some((sign, index) => sign && !is.signsOf(path)[index]));
    const value = valueAt(after.values, ...leaf);
    return lost ? [lost] : was.shows(value) && !is.shows(value) ? [leaf] : [];
  });
  return uniqueBy(suspects, (path) => JSON.stringify(path)).filter(
    (path) => valueAt(before.values, ...path) !== undefined,
  );
}

interface Knowledge {
  signsOf(path: readonly string[]): boolean[];
  shows(value: unknown): boolean;
}

function knowledgeOf({ contents: { defaults, templates }, manifests = [] }: Renderable): Knowledge {
  const words = new Set(templates.match(/[\w-]+/g));
  const pairs = new Set(Array.from(templates.matchAll(/(?<![\w-])(?=([\w-]+\.[\w-]+))/g), ([, pair]) => pair));
  const rendered = JSON.stringify(manifests.filter(({ kind }) => kind !== 'CustomResourceDefinition'));
  return {
    signsOf: (path) => [
      valueAt(defaults, ...path) !== undefined,
      words.has(path.at(-1) ?? ''),
      pairs.has(['Values', ...path].slice(-2).join('.')),
    ],
    shows: (value) => typeof value === 'string' && rendered.includes(value),
  };
}

/** A list counts as one value, since Helm replaces it whole. */
function leavesOf(value: unknown): string[][] {
  if (!isRecord(value)) return [[]];
  return Object.entries(value).flatMap(([key, child]) => leavesOf(child).map((path) => [key, ...path]));
}

/** It is both changed and left out, since it may equal the default, and a chart may ask only whether it is set. */
async function affects(side: Renderable, path: readonly string[]): Promise<boolean> {
  const { values, manifests } = side;
  const plain = scalarsOf(manifests);
  // A second render shows what differs every time, such as a generated certificate or a checksum of all values.
  const noise = new Set(differences(plain, scalarsOf(await side.render({ ...values, [PROBE]: true }))));
  for (const other of [changed(valueAt(values, ...path)), undefined]) {
    const rendered = await side.render(withValue(values, path, other) as Values);
    if (!rendered || differences(plain, scalarsOf(rendered)).some((place) => !noise.has(place))) return true;
  }
  return false;
}

function changed(value: unknown): unknown {
  if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, changed(child)]));
  if (Array.isArray(value)) return value.map(changed);
  if (typeof value === 'string') return `${value}x`;
  return typeof value === 'number' ? value + 1 : typeof value === 'boolean' ? !value : value;
}

function scalarsOf(value: unknown, path = '', found = new Map<string, unknown>()): Map<string, unknown> {
  if (typeof value !== 'object' || value === null) return found.set(path, value);
  for (const [key, child] of Object.entries(value)) scalarsOf(child, `${path}\0${key}`, found);
  return found;
}

function differences(a: ReadonlyMap<string, unknown>, b: ReadonlyMap<string, unknown>): string[] {
  return [...a.keys(), ...b.keys()].filter((place) => a.get(place) !== b.get(place));
}

function ignored(before: Renderable, after: Renderable, path: readonly string[]): Finding {
  const name = path.join('.');
  const written = after.written.find((each) => isDeepStrictEqual(each.path.slice(0, path.length), path));
  const last = path.at(-1)?.toLowerCase();
  const successors = uniqueBy(
    leavesOf(after.contents.defaults).flatMap((leaf) => {
      const start = leaf.slice(0, leaf.findIndex((step) => step.toLowerCase() === last) + 1);
      return start.length > 0 && valueAt(before.contents.defaults, ...start) === undefined ? [start.join('.')] : [];
    }),
    (each) => each,
  );
  const remedy =
    successors.length > 0
      ? `The chart now has ${listed(successors, 2)}.`
      : "Look in the chart's values.yaml for what takes its place.";
  return {
    code: 'value-ignored',
    severity: 'warning',
    message: `The value ${name} no longer affects what ${after.title} renders. ${remedy}`,
    ...(written?.place ?? placeOfPin(after)),
    symbol: `value:${name}`,
  };
}
