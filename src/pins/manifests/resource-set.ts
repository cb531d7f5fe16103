import { CannotRun } from '../../core/cannot-run.js';
import { uniqueBy } from '../../core/values.js';
import { at, itemsAt, mapping, mappingAt, scalarAt, textAt, toJson, type Data, type Mapping } from '../data/data.js';
import { merge } from '../data/merge.js';
import { hasUnknown, partlyKnown, unknown } from '../data/unknown.js';
import type { Reading } from '../format.js';
import { everyBranch, type Assumptions } from '../languages/template/assumptions.js';
import { functions } from '../languages/template/functions.js';
import type { Delimiters } from '../languages/template/parse.js';
import { renderData } from '../languages/template/render-data.js';
import { render, templateIn } from '../languages/template/render.js';
import { nameOf, namespaceOf, resourcesIn, type Resource } from './resource.js';
import { maySelect } from './selector.js';

export const INPUT_PROVIDER = 'ResourceSetInputProvider.fluxcd.controlplane.io';
const RESOURCE_SET = 'ResourceSet.fluxcd.controlplane.io';
const ANGLES: Delimiters = ['<<', '>>'];
/** The Flux Operator's own limit. */
const MAX_PERMUTATIONS = 10_000;

/** The inputs that a ResourceSet or one of its providers gives. */
interface Provided {
  name: string;
  inputs: Mapping[];
}

/** Adds what the Flux Operator makes of each ResourceSet. `elsewhere` are the providers of the whole repository. */
export async function withResourceSets(
  resources: readonly Resource[],
  elsewhere: readonly Resource[],
  { attempt }: Reading,
): Promise<Resource[]> {
  const near = resources.filter(({ type }) => type === INPUT_PROVIDER);
  const generated: Resource[][] = [];
  for (const set of resources.filter(({ type }) => type === RESOURCE_SET)) {
    generated.push(await attempt(set.origin.file, () => generate(set, inputsOf(set, [near, elsewhere]))));
  }
  return [...resources, ...generated.flat()];
}

function generate(set: Resource, inputs: readonly Mapping[]): Resource[] {
  const { data, origin, via, problem } = set;
  const steps = [mappingAt(data, 'spec'), ...itemsAt(data, 'spec', 'steps')];
  const documents = inputs.flatMap((input) =>
    everyBranch((assumptions) => steps.flatMap((step) => rendered(step, input, assumptions))).flatMap(
      ({ result }) => result,
    ),
  );
  return resourcesIn(uniqueBy(documents, toJson), origin.file)
    .filter((each) => textAt(each.data, 'metadata', 'annotations', 'fluxcd.controlplane.io/reconcile') !== 'disabled')
    .map((each) => ({ ...each, origin, via, problem }));
}

function rendered(step: Data, input: Mapping, assumptions: Assumptions): Data[] {
  const slugify = (text: Data): Data | undefined => functions.normalize?.(text);
  const options = { assumptions, functions: { inputs: () => input, slugify } };
  const template = scalarAt(step, 'resourcesTemplate');
  return [
    ...itemsAt(step, 'resources').map((object) => renderData(object, [], options, ANGLES)),
    ...(template ? render(templateIn(template, ANGLES), [], options).documents() : []),
  ];
}

function inputsOf(set: Resource, pools: readonly (readonly Resource[])[]): Mapping[] {
  const spec = at(set.data, 'spec');
  const inline = itemsAt(spec, 'inputs').map((input) => withBuiltIns(mappingAt(input), set));
  const provided = [
    { name: nameOf(set), inputs: inline },
    ...itemsAt(spec, 'inputsFrom').flatMap((reference) => providedBy(reference, pools)),
  ].filter(({ inputs }) => inputs.length > 0);
  if (provided.length === 0) return [new Map<string, Data>()];
  return textAt(spec, 'inputStrategy', 'name') === 'Permute'
    ? permuted(provided)
    : provided.flatMap(({ inputs }) => inputs);
}

function providedBy(reference: Data, pools: readonly (readonly Resource[])[]): Provided[] {
  const name = textAt(reference, 'name');
  const isMeant = (provider: Resource): boolean =>
    name === undefined
      ? maySelect(at(reference, 'selector'), (key) => textAt(provider.data, 'metadata', 'labels', key))
      : name === nameOf(provider) || hasUnknown(name);
  const found = pools.map((pool) => pool.filter(isMeant)).find((pool) => pool.length > 0);
  if (!found) return [{ name: name ?? '', inputs: [partlyKnown(new Map(), 'input')] }];
  return found.map((provider) => {
    const defaults = withBuiltIns(mappingAt(provider.data, 'spec', 'defaultValues'), provider);
    const isStatic = textAt(provider.data, 'spec', 'type') === 'Static';
    return { name: nameOf(provider), inputs: [isStatic ? defaults : partlyKnown(defaults, 'input')] };
  });
}

function withBuiltIns(input: Mapping, provider: Resource): Mapping {
  const about = { name: nameOf(provider), namespace: namespaceOf(provider), kind: at(provider.data, 'kind') };
  return merge(mapping({ id: unknown('input id'), provider: about }), input);
}

/** One input of each provider, under that provider's name. */
function permuted(provided: readonly Provided[]): Mapping[] {
  if (provided.reduce((count, { inputs }) => count * inputs.length, 1) > MAX_PERMUTATIONS) {
    throw new CannotRun('limit-exceeded', `A ResourceSet has more than ${MAX_PERMUTATIONS} permutations. Split it.`);
  }
  return provided.reduce(
    (product, { name, inputs }) =>
      product.flatMap((left) => inputs.map((input) => new Map(left).set(name.replace(/[^a-z\d]+/g, '_'), input))),
    [partlyKnown(new Map(), 'input')],
  );
}
