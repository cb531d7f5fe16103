import { posix } from 'node:path';
import type { Allowance } from '../../allowance.js';
import { isNull, mapping, NULL, Scalar, type Data } from '../../data/data.js';
import { printed } from '../../data/functions.js';
import { isUnknown, unknown } from '../../data/unknown.js';
import { fileContent, resolvePath, type ReadNow } from '../../files.js';
import { entriesOf, evaluate, withNames, type Budget, type Scope } from '../../languages/hcl/evaluate.js';
import type { Block, Expression, HclParser } from '../../languages/hcl/syntax.js';

const MAX_COUNT = 1000;

export const INSTALLING = /\b(?:helm_release|(?:kubernetes|kubectl)_manifest|argocd_application(?:_set)?)\b/;

/** Stands for the repository's place on disk, in the absolute paths that Terragrunt makes. */
export const CHECKOUT = '/checkout';

/** The path in the repository that `path` means in `folder`. */
export function pathFrom(folder: string, path: string): string | undefined {
  return `${path}/`.startsWith(`${CHECKOUT}/`)
    ? resolvePath('', `.${path.slice(CHECKOUT.length)}`)
    : resolvePath(folder, path);
}

/** The path in the repository that a path in an expression means. */
export type Locate = (path: string) => string | undefined;

/** One run of Terraform: a root module with one set of variables. */
interface Plan {
  root: string;
  locate: Locate;
  /** The blocks of each folder. */
  modules: ReadonlyMap<string, readonly Block[]>;
  parser: HclParser;
  read: ReadNow;
  budget: Budget;
  calls: Allowance;
}

export interface Instance {
  /** As Terraform writes it: `module.edge.helm_release.this["blue"]`. */
  address: string;
  block: Block;
  scope: Scope;
}

/** Gives a module's input variables, where its caller sets them. */
type Inputs = (name: string) => Data | undefined;

export function calledFolder(block: Block, folder: string): string | undefined {
  const source = block.type === 'module' ? block.attributes.get('source') : undefined;
  const [only] = source?.kind === 'template' ? source.parts : [source];
  return only?.kind === 'literal' && /^\.\.?(?:\/|$)/.test(only.value.text)
    ? resolvePath(folder, only.value.text)
    : undefined;
}

/** A block of an override file replaces the arguments that it sets, and each type of nested block that it has. */
export function overridden(blocks: readonly Block[], override: Block): Block[] {
  const addressOf = ({ type, labels }: Block): string => [type, ...labels].join('.');
  const base = override.labels.length > 0 && blocks.find((block) => addressOf(block) === addressOf(override));
  if (!base) return [...blocks, override];
  const kept = base.blocks.filter(({ type }) => !override.blocks.some((block) => block.type === type));
  const attributes = new Map([...base.attributes, ...override.attributes]);
  return blocks.map((block) =>
    block === base ? { ...base, attributes, blocks: [...kept, ...override.blocks] } : block,
  );
}

/** Every resource that may install a chart, in a module and the local modules that it calls, and each other call. */
export function resourcesOf(plan: Plan, folder: string, inputs: Inputs, callers: readonly string[] = []): Instance[] {
  if (callers.includes(folder)) return [];
  plan.calls.spend();
  const scope = scopeOf(plan, folder, inputs);
  return (plan.modules.get(folder) ?? []).flatMap((block) => {
    if (block.type === 'resource' && INSTALLING.test(block.labels[0] ?? '')) {
      return instancesOf(block, block.labels.join('.'), scope);
    }
    const called = calledFolder(block, folder);
    if (called === undefined) {
      return block.type === 'module' ? [{ address: `module.${block.labels.join('.')}`, block, scope }] : [];
    }
    return instancesOf(block, `module.${block.labels.join('.')}`, scope).flatMap((call) =>
      resourcesOf(plan, called, (name) => argument(call, name), [...callers, folder]).map((instance) => ({
        ...instance,
        address: `${call.address}.${instance.address}`,
      })),
    );
  });
}

export function argument({ block, scope }: Instance, name: string): Data | undefined {
  const value = evaluate(block.attributes.get(name), scope);
  return value ?? (block.attributes.has(name) ? unknown(`an error in ${name}`) : undefined);
}

function instancesOf(block: Block, address: string, scope: Scope): Instance[] {
  const instance = (suffix: string, name: string, value: Data): Instance => ({
    address: address + suffix,
    block,
    scope: withNames(scope, [[name, value]]),
  });
  const each = argument({ address, block, scope }, 'for_each');
  if (each instanceof Scalar) return [instance('', 'each', mapping({ key: each, value: each }))];
  if (each) {
    return entriesOf(each).map(([index, value]) => {
      const key = Array.isArray(each) ? value : index;
      return instance(`["${printed(key)}"]`, 'each', mapping({ key, value }));
    });
  }
  // A count of 0 is a switch that a variable from outside the repository may turn on, so the pin stays.
  const count = Math.min(Number(printed(argument({ address, block, scope }, 'count'))) || 1, MAX_COUNT);
  return Array.from({ length: count }, (_, index) =>
    instance(count > 1 ? `[${index}]` : '', 'count', mapping({ index })),
  );
}

function scopeOf(plan: Plan, folder: string, inputs: Inputs): Scope {
  const blocks = plan.modules.get(folder) ?? [];
  const known = new Map<string, Data | undefined>();

  function lookUp(root: string, name: string): Data | undefined {
    if (root === 'path')
      return new Scalar(name === 'module' ? posix.relative(`/${plan.root}`, `/${folder}`) || '.' : '.');
    if (root === 'local') {
      const locals = blocks.findLast(({ type, attributes }) => type === 'locals' && attributes.has(name));
      return evaluate(locals?.attributes.get(name), scope);
    }
    if (root !== 'var') return undefined;
    const declared = blocks.findLast(({ type, labels }) => type === 'variable' && labels[0] === name)?.attributes;
    const given = inputs(name);
    const refusesNull = printed(evaluate(declared?.get('nullable'), scope)) === 'false';
    const value = given && !(refusesNull && isNull(given)) ? given : evaluate(declared?.get('default'), scope);
    return value && withTypeDefaults(value, declared?.get('type'), scope);
  }

  const scope: Scope = {
    names: new Map(),
    budget: plan.budget,
    resolve(root, name) {
      const key = `${root}.${name}`;
      if (!known.has(key)) known.set(key, lookUp(root, name));
      return known.get(key);
    },
    functions: fileFunctions(plan, plan.locate, () => scope),
  };
  return scope;
}

export function fileFunctions(
  { read, parser }: Pick<Plan, 'read' | 'parser'>,
  locate: Locate,
  scope: () => Scope,
): Scope['functions'] {
  const file = (name: Data): Scalar => fileContent(read, '', locate(printed(name)) ?? `/${printed(name)}`);
  return {
    file,
    fileexists: (name) => (isUnknown(name) ? name : new Scalar(file(name).located)),
    templatefile: (name, variables) =>
      evaluate(parser.parseTemplate(file(name)), {
        ...scope(),
        names: variables instanceof Map ? variables : new Map(),
      }),
  };
}

/** Fills in the defaults of `object({ version = optional(string, "1.2.3") })`. */
function withTypeDefaults(value: Data, type: Expression | undefined, scope: Scope): Data {
  if (type?.kind !== 'call') return value;
  const [inner, fallback] = type.args;
  if (type.name === 'optional')
    return withTypeDefaults(isNull(value) ? (evaluate(fallback, scope) ?? NULL) : value, inner, scope);
  if (value instanceof Scalar) return value;
  if (Array.isArray(value)) return value.map((item) => withTypeDefaults(item, inner, scope));
  if (inner?.kind !== 'object')
    return new Map(Array.from(value, ([key, item]) => [key, withTypeDefaults(item, inner, scope)]));
  const filled = new Map(value);
  for (const [key, attributeType] of inner.entries) {
    const name = printed(evaluate(key, scope));
    filled.set(name, withTypeDefaults(value.get(name) ?? NULL, attributeType, scope));
  }
  return filled;
}
