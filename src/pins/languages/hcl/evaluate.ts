import { CannotRun } from '../../../core/cannot-run.js';
import { concatenate, isNull, mappingAt, NULL, origin, Scalar, toJson, type Data } from '../../data/data.js';
import { printed, Scale, type DataFunction } from '../../data/functions.js';
import { isUnknown, isWhollyUnknown, member, unknown, unknownsIn } from '../../data/unknown.js';
import { functions, isTrue } from './functions.js';
import type { Expression, For } from './syntax.js';

const MAX_STEPS = 1_000_000;
const MAX_DEPTH = 500;

/** Shared by all the evaluation of one root module. */
export class Budget {
  steps = 0;
  depth = 0;
  readonly scale = new Scale();
}

export interface Scope {
  /** Names bound by `for`, `each` and the like. */
  names: ReadonlyMap<string, Data>;
  /** `var.x` and `local.x`, which are worked out only when asked for. */
  resolve(root: string, name: string): Data | undefined;
  functions: Readonly<Record<string, DataFunction>>;
  budget: Budget;
}

export function withNames(scope: Scope, names: Iterable<readonly [string, Data]>): Scope {
  return { ...scope, names: new Map([...scope.names, ...names]) };
}

/** Undefined where Terraform would give an error, such as a missing key, which `try` and `can` look for. */
export function evaluate(expression: Expression | undefined, scope: Scope): Data | undefined {
  const { budget } = scope;
  if (++budget.steps > MAX_STEPS || budget.depth > MAX_DEPTH) {
    const limits = `${MAX_STEPS} steps or ${MAX_DEPTH} levels`;
    throw new CannotRun('limit-exceeded', `The module's expressions take more than ${limits}. Check them for a cycle.`);
  }
  budget.depth++;
  try {
    const value = expression && valueOf(expression, scope);
    if (budget.scale.isTooHeavy(value))
      throw new CannotRun('limit-exceeded', 'An expression grows too large. Simplify it.');
    return value;
  } finally {
    budget.depth--;
  }
}

function valueOf(expression: Expression, scope: Scope): Data | undefined {
  const orNull = (inner: Expression): Data => evaluate(inner, scope) ?? NULL;
  switch (expression.kind) {
    case 'literal':
      return expression.value;
    case 'template':
      return interpolate(
        expression.parts.map((part) => evaluate(part, scope)),
        expression.start,
      );
    case 'tuple':
      return expression.items.map(orNull);
    case 'object':
      return new Map(expression.entries.map(([key, value]) => [printed(orNull(key)), orNull(value)]));
    case 'variable':
      return scope.names.get(expression.name) ?? unknown(expression.name);
    case 'access':
      return access(expression.target, printed(evaluate(expression.key, scope)), scope);
    case 'call':
      return call(expression, scope);
    case 'conditional': {
      const test = evaluate(expression.test, scope);
      if (!isUnknown(test)) return evaluate(isTrue(test) ? expression.yes : expression.no, scope);
      const yes = orNull(expression.yes);
      return toJson(yes) === toJson(orNull(expression.no)) ? yes : test;
    }
    case 'for':
      return loop(expression, scope);
  }
}

function interpolate(parts: readonly (Data | undefined)[], start: Scalar): Data | undefined {
  if (parts.includes(undefined)) return undefined;
  if (parts.length === 1) return parts[0];
  const joined = concatenate([start, ...parts.map((part) => origin([part]).with(printed(part)))]);
  return joined.text.includes('\n') ? start.with(joined.text) : joined;
}

function access(target: Expression, key: string, scope: Scope): Data | undefined {
  const resolved =
    target.kind === 'variable' && !scope.names.has(target.name) ? scope.resolve(target.name, key) : undefined;
  if (resolved) return resolved;
  const value = evaluate(target, scope);
  return isWhollyUnknown(value) ? unknown(`${unknownsIn(printed(value)).join('')}.${key}`) : member(value, key);
}

function call({ name, args, spread }: Expression & { kind: 'call' }, scope: Scope): Data | undefined {
  if (name === 'try') return args.reduce<Data | undefined>((found, arg) => found ?? evaluate(arg, scope), undefined);
  const results = args.map((arg) => evaluate(arg, scope));
  if (name === 'can') return results.find(isUnknown) ?? new Scalar(!results.includes(undefined));
  const values = results.filter((result) => result !== undefined);
  if (values.length < results.length && name !== '&&' && name !== '||') return undefined;
  const given = spread ? [...values.slice(0, -1), ...values.slice(-1).flat()] : values;
  const known = [scope.functions, functions].find((table) => Object.hasOwn(table, name))?.[name];
  if (known && given.length >= known.length) return known(...given);
  return given.find(isWhollyUnknown) ?? unknown(`the result of ${name}`);
}

/** The keys and values of a collection, in Terraform's order. */
export function entriesOf(collection: Data | undefined): [key: Scalar, value: Data][] {
  if (Array.isArray(collection)) return collection.map((item, index) => [new Scalar(index), item]);
  return [...mappingAt(collection)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, item]) => [new Scalar(key), item]);
}

function loop({ names, collection, key, value, filter }: For, scope: Scope): Data | undefined {
  const items = evaluate(collection, scope);
  if (isNull(items) || isUnknown(items)) return items;
  const kept = entriesOf(items)
    .map((entry) =>
      withNames(
        scope,
        names.map((name, index) => [name, entry.at(index - names.length) ?? NULL]),
      ),
    )
    .filter((inner) => {
      const test = filter && evaluate(filter, inner);
      return !filter || isUnknown(test) || isTrue(test);
    });
  if (!key) return kept.map((inner) => evaluate(value, inner) ?? NULL);
  return new Map(kept.map((inner) => [printed(evaluate(key, inner)), evaluate(value, inner) ?? NULL]));
}
