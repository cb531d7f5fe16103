import { remember } from '../../core/memo.js';
import { SMALL_STEP } from '../budget.js';
import type { Engine } from '../eval/engine.js';
import { argsOf, isUnknown, leavesOf, type Value, type ValueOf } from '../eval/values.js';
import { looksLike } from '../guesses.js';

/** No setting is worked out in more ways than this. */
const MOST_CHOICES = 1000;

/**
 * A traced value is worth having if constants, settings and inputs explain it. If it hangs on the state of the running
 * program, the trace is a story of plumbing that any release may retell, so the value is named where it is read
 * instead. The settings and keys met on the way are kept, with what the code makes of them, and so are its defaults.
 */
export function widened(engine: Engine, value: Value, unnamed: (via?: Value) => Value, isField: boolean): Value {
  const { graph } = engine;
  const fallback = (part: Value): Value => {
    const defaults = leavesOf(part).filter((leaf) => leaf.kind === 'constant' && leaf.value && leaf !== graph.true);
    const settings = settingsIn(engine, part);
    const fed = settings?.kind === 'operation' ? settings.args : [];
    return unnamed(defaults.length > 0 ? graph.unknown('among', ...fed, ...defaults) : settings);
  };
  const isUntraceable = (whole: Value): boolean => {
    const parts = [...partsOf(engine, whole)];
    return parts.some(isUnexplained) || parts.filter(({ kind }) => kind === 'choice').length > MOST_CHOICES;
  };
  const leaves = leavesOf(value);
  if (!leaves.some(isObject)) {
    const isToggled =
      isField &&
      leaves.length > 1 &&
      leaves.every((leaf) => leaf.kind === 'constant' && typeof leaf.value !== 'string');
    const isState =
      isToggled && ![...partsOf(engine, value)].some((part) => part.kind === 'source' || part.kind === 'input');
    return value === graph.never || isState || isUntraceable(value) ? fallback(value) : value;
  }
  if (!isUntraceable(value)) return value;
  const untraceable = leaves.filter((leaf) => !isObject(leaf) && isUntraceable(leaf));
  const clear = leaves.filter((leaf) => !untraceable.includes(leaf));
  return graph.either(`object ${value.id}`, untraceable.length > 0 ? [...clear, fallback(value)] : clear);
}

/** The settings and keys that a value depends on, without the plumbing between them. */
export function settingsIn(engine: Engine, value: Value): Value | undefined {
  const inputs = settingParts(engine, value);
  const logic = inputs.length > 0 ? logicOn(engine, value, new Set(inputs)) : undefined;
  return inputs.length > 0 ? engine.graph.unknown('among', ...inputs, ...(logic ? [logic] : [])) : undefined;
}

/** The key that another module fills a variable by. Like a setting, it is kept when the plumbing around it is dropped. */
export function bindingKey({ graph }: Engine, keys: readonly Value[]): Value {
  return graph.unknown('key', ...keys);
}

/** Whether a value hangs on a setting or a key, other than those that `known` hangs on. */
export function hasSettings(engine: Engine, value: Value, known = engine.graph.never): boolean {
  const old = settingParts(engine, known);
  return settingParts(engine, value).some((part) => !old.includes(part));
}

/** Whether a trace has ended in nothing, or in what it cannot explain, and has met no setting or key on the way. */
export function isLost(engine: Engine, value: Value): boolean {
  if (value === engine.graph.never) return true;
  const parts = [...partsOf(engine, value)];
  return parts.some(isUnexplained) && !parts.some((part) => isSettingOrKey(engine, part));
}

/** Whether settings, and nothing that the running program finds, decide a value. */
export function isSettled(engine: Engine, value: Value): boolean {
  const parts = [...partsOf(engine, value)];
  const isConfig = (part: Value): boolean => part.kind === 'input' && part.role === 'config';
  return parts.some((part) => isSetting(part) || isConfig(part)) && !parts.some(isUnexplained);
}

function settingParts(engine: Engine, value: Value): Value[] {
  return [...partsOf(engine, value)].filter((part) => isSettingOrKey(engine, part));
}

function isSettingOrKey(engine: Engine, value: Value): boolean {
  return isSetting(value) || isBindingKey(value) || isKeyRead(engine, value);
}

/** A value with only the choices and operations that `inputs` take part in. */
function logicOn({ graph }: Engine, value: Value, inputs: ReadonlySet<Value>): Value | undefined {
  const other = graph.unknown('plumbing');
  const known = new Map<Value, Value>();
  const kept = (part: Value): Value => remember(known, part, () => prune(part), other);
  const operand = (part: Value): Value => (part.kind === 'constant' ? part : kept(part));
  const prune = (part: Value): Value => {
    if (inputs.has(part)) return part;
    if (part.kind === 'input' && part.role === 'state' && part.via) return kept(part.via);
    if (part.kind === 'operation')
      return part.args.some((arg) => kept(arg) !== other)
        ? graph.apply(part.op, part.name, part.args.map(operand))
        : other;
    if (part.kind !== 'choice') return other;
    if (kept(part.when) !== other) return graph.choose(kept(part.when), operand(part.then), operand(part.otherwise));
    const arms = [part.then, part.otherwise].map(kept).filter((arm) => arm !== other);
    const all = [...new Set(arms.flatMap((arm) => (isAmong(arm) ? arm.args : [arm])))];
    return all.length > 1 ? graph.unknown('among', ...all) : (all[0] ?? other);
  };
  return kept(value) === other || inputs.has(kept(value)) ? undefined : kept(value);
}

function isAmong(value: Value): value is ValueOf<'operation'> {
  return isUnknown(value, 'among');
}

function isObject({ kind }: Value): boolean {
  return kind === 'struct' || kind === 'pointer' || kind === 'function' || kind === 'method';
}

function isUnexplained(value: Value): boolean {
  if (value.kind === 'input') return value.role === 'state';
  if (value.kind === 'operation')
    return isUnknown(value, 'recursion') || (value.op === 'method' && looksLike('store', value.name));
  return value.kind === 'source' && (value.source === 'lookup' || value.source === 'unresolved');
}

function isSetting(value: Value): boolean {
  return value.kind === 'source' && !isUnexplained(value);
}

function isBindingKey(value: Value): boolean {
  return isUnknown(value, 'key');
}

function isKeyRead(engine: Engine, value: Value): boolean {
  const [collection, key] = argsOf(value, 'get', 'has');
  if (collection?.kind !== 'input' || collection.role !== 'object' || !key) return false;
  return key.kind === 'constant' || isSettled(engine, key);
}

function partsOf({ memory, budget }: Engine, value: Value): Set<Value> {
  const parts = new Set([value]);
  for (const part of parts) {
    budget.spend(SMALL_STEP);
    if (part.kind === 'choice') parts.add(part.when).add(part.then).add(part.otherwise);
    else if (part.kind === 'operation') for (const arg of part.args) parts.add(arg);
    else if (part.kind === 'input' && part.via) parts.add(part.via);
    else if (part.kind === 'round') parts.add(part.loop.exit());
    else if (part.kind === 'carried') parts.add(part.initial()).add(part.next());
    else if (part.kind === 'map') parts.add(memory.content(part, undefined));
    else if (part.kind === 'list') {
      if (part.base) parts.add(part.base);
      for (const { item, guard } of part.entries) parts.add(guard).add(item.key()).add(item.value());
    }
  }
  return parts;
}
