import { CannotRun } from '../../../core/cannot-run.js';
import { groupBy } from '../../../core/values.js';
import {
  at,
  itemsAt,
  mapping,
  mappingAt,
  scalarAt,
  textAt,
  textsAt,
  type Data,
  type Mapping,
} from '../../data/data.js';
import { merge } from '../../data/merge.js';
import { hasUnknown, isUnknown, partlyKnown } from '../../data/unknown.js';
import { parseEmbedded } from '../../data/yaml.js';
import type { Scan } from '../../format.js';
import { maySelect } from '../../manifests/selector.js';
import { clusterParameters } from './clusters.js';
import { fill, flatLookup } from './fill.js';
import { gitParameters } from './git-generator.js';

const MAX_APPLICATIONS = 50_000;

interface Context {
  scan: Scan;
  /** The ApplicationSet's. */
  file: string;
  goTemplate: boolean;
  /** What the first generator of an enclosing matrix gave. */
  outer: Mapping;
}

/** The generator's own settings, under the key that names its kind. */
export function settingsOf(generator: Data): [kind: string, settings: Data] {
  return [...mappingAt(generator)].find(([key]) => key !== 'selector') ?? ['empty', []];
}

/** One set of parameters for each Application that a generator makes. */
export async function generate(generator: Data, context: Context): Promise<Mapping[]> {
  const generated = await unselected(generator, context);
  const selector = at(generator, 'selector');
  return generated.filter((parameters) => maySelect(selector, (key) => parameter(parameters, key)));
}

async function unselected(generator: Data, context: Context): Promise<Mapping[]> {
  const [kind, written] = settingsOf(generator);
  if (kind === 'matrix') return matrix(itemsAt(written, 'generators'), context);
  if (kind === 'merge') return merged(written, context);

  const { goTemplate, outer, scan, file } = context;
  const settings = outer.size > 0 ? fill(written, { goTemplate, parameters: outer }) : written;
  if (kind === 'list') return listed(settings);
  const generated =
    kind === 'clusters'
      ? clusterParameters(settings, scan.cluster.secrets)
      : kind === 'git'
        ? await gitParameters(settings, file, scan)
        : [partlyKnown(new Map(), `${kind} generator parameter`)];
  const values = at(written, 'values');
  if (!values) return generated;
  return generated.map((own) =>
    merge(own, mapping({ values: fill(values, { goTemplate, parameters: merge(own, outer) }) })),
  );
}

function listed(settings: Data): Mapping[] {
  const yaml = scalarAt(settings, 'elementsYaml');
  const more = yaml && parseEmbedded(yaml);
  if (isUnknown(more)) return [partlyKnown(new Map(), 'list element')];
  return [...itemsAt(settings, 'elements'), ...itemsAt(more)].filter((element) => element instanceof Map);
}

async function matrix([first, second]: Data[], context: Context): Promise<Mapping[]> {
  if (!first || !second) return [];
  const product: Mapping[] = [];
  for (const left of await generate(first, context)) {
    for (const right of await generate(second, { ...context, outer: merge(left, context.outer) })) {
      product.push(merge(right, left));
    }
    if (product.length > MAX_APPLICATIONS) {
      throw new CannotRun('limit-exceeded', `A matrix makes more than ${MAX_APPLICATIONS} Applications. Split it.`);
    }
  }
  return product;
}

async function merged(settings: Data, context: Context): Promise<Mapping[]> {
  const keys = textsAt(settings, 'mergeKeys');
  const keyOf = (parameters: Mapping): string => keys.map((key) => parameter(parameters, key)).join('\n');
  const [base, ...others] = itemsAt(settings, 'generators');
  let results = base ? await generate(base, context) : [];
  // Where a key is unknown, an override may apply or may not: both are installations.
  const possible: Mapping[] = [];
  for (const other of others) {
    const overrides = groupBy(await generate(other, context), keyOf);
    const undecided = [...overrides].filter(([key]) => hasUnknown(key));
    results = results.map((parameters) => {
      const key = keyOf(parameters);
      for (const [, group] of hasUnknown(key) ? overrides : undecided) {
        possible.push(...group.map((override) => overridden(parameters, override)));
      }
      return hasUnknown(key) ? parameters : (overrides.get(key) ?? []).reduce(overridden, parameters);
    });
  }
  return [...results, ...possible];
}

/** What is known of a cluster is not lost to an override that knows less. */
function overridden(base: Mapping, override: Mapping): Mapping {
  return merge(base, new Map([...override].filter(([key, value]) => !isUnknown(value) || !base.has(key))));
}

function parameter(parameters: Mapping, name: string): string | undefined {
  return textAt(flatLookup(parameters, name.split('.')));
}
