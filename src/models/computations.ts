import { once } from '../core/memo.js';
import { isLiteral } from '../decision/data.js';
import { foldCall, modelOf } from '../decision/library/index.js';
import { format as formatDatum } from '../decision/scalars.js';
import type { ValueType } from '../decision/terms.js';
import {
  leavesOf,
  localType,
  selectMember,
  textOf,
  UNKNOWN,
  type Call,
  type Engine,
  type Outcome,
  type Value,
} from '../go/index.js';
import { argument, callName, fullNameOf, yielding } from './call.js';
import { worded } from './errors.js';
import { COMPARES, VERDICTS } from './library.js';
import { pointerHelper } from './pointers.js';
import { sorted } from './sorting.js';
import { valueTypeOf } from './value-types.js';
import { writing } from './writers.js';

/** An argument of `fmt`, and the verb that `%v` stands for with its type. */
interface Printed {
  value: Value;
  verb?: string | undefined;
  isString: boolean;
}

const VERBS: Partial<Record<ValueType, string>> = { int: '%d', bool: '%t' };

const GIVES_DURATION = /^time\.(?:(?:Parse)?Duration|\w*[sS]econd|Minute|Hour)$/;
const JOINS_PATH = /^path(?:\/filepath)?\.Join$/;
/** Functions of `strings` that have a model of their own here, or several results. */
const NOT_FOLDED = new Set(['Index', 'Join', 'Cut']);

/** Models of the functions that build strings, lists and pointers. */
export function computation(engine: Engine, call: Call): Outcome | undefined {
  const { graph } = engine;
  const name = callName(call);
  const arg = (index: number): Value => argument(engine, call, index);
  const all = (): Value[] => call.args.map((_, index) => arg(index));
  const model = (value: () => Value): Outcome => yielding(engine, once(value));
  const printed = (): Printed[] =>
    call.args.map((each, index) => {
      const text = byStringMethod(engine, call, index);
      const type = valueTypeOf(engine.types, each.type());
      return { value: text ?? arg(index), verb: text ? undefined : VERBS[type], isString: type === 'string' };
    });
  const applied = (other: string, given = all()): Value =>
    graph.mapAll(COMPARES.test(other) ? given.map((each) => worded(engine, each)) : given, (args) =>
      folded(engine, other, args),
    );
  if (name === 'strings.Replace' && arg(3) === graph.constant(-1))
    return model(() => applied('strings.ReplaceAll', all().slice(0, 3)));
  if (isFolded(call)) return model(() => applied(fullNameOf(call)));
  const verdict = /(?:admission|webhook)$/.test(call.path) && !call.receiver ? VERDICTS[call.name] : undefined;
  if (verdict !== undefined) return model(() => graph.call(`admission.${call.name}`, ...all().slice(0, verdict)));
  switch (name) {
    case 'fmt.Sprintf':
      return model(() =>
        graph.map(
          arg(0),
          (format) =>
            formatted(engine, format, call.step.spread ? undefined : printed().slice(1)) ?? graph.call(name, ...all()),
        ),
      );
    case 'fmt.Sprint':
      return call.step.spread ? undefined : model(() => sprinted(engine, printed()) ?? graph.call(name, ...all()));
    case 'strconv.Itoa':
    case 'strconv.FormatBool':
      return model(() => spelled(engine, arg(0), call.name === 'Itoa' ? '%d' : '%t'));
    case 'strings.CutPrefix':
    case 'strings.CutSuffix':
      return { result: (index) => applied(name.replace('Cut', index === 0 ? 'Trim' : 'Has')) };
    case 'strings.Index':
      return model(() =>
        graph.choose(
          applied('strings.Contains'),
          graph.map(applied(name), (at) => (at.kind === 'constant' ? at : graph.operation('identity', at))),
          graph.constant(-1),
        ),
      );
    case 'strings.SplitSeq':
    case 'strings.FieldsSeq':
      return model(() => engine.collections.iterator(applied(name.replace('Seq', ''))));
    case 'strings.Join':
      return model(() => joined(engine, arg(0), arg(1)));
    case 'slices.Sorted':
      return model(() => sorted(engine, engine.collections.append(graph.nil, arg(0))));
    case 'slices.Values':
      return model(() => engine.collections.iterator(arg(0)));
    case 'slices.Backward':
      return model(() => engine.collections.backward(arg(0)));
    case 'maps.Clone':
      return model(() => engine.objects.map(call.args[0]?.type() ?? UNKNOWN, arg(0), call.position));
    case 'fmt.Fprintf':
    case 'fmt.Fprint':
    case 'io.WriteString': {
      const rest = {
        ...call,
        path: 'fmt',
        name: call.name === 'Fprintf' ? 'Sprintf' : 'Sprint',
        args: call.args.slice(1),
      };
      const text = (): Value => computation(engine, rest)?.result(0) ?? graph.call(name, ...all().slice(1));
      return { ...model(() => graph.unknown('library')), writes: () => writing(engine, call, text) ?? [] };
    }
    default:
      return pointerHelper(engine, call);
  }
}

/** fmt prints a value by its `String` method, unless the verb asks for a number. */
function byStringMethod({ graph, calls, types }: Engine, call: Call, index: number): Value | undefined {
  const arg = call.args[index];
  const type = arg?.type();
  if (!arg || !type) return undefined;
  const isDuration =
    type.kind === 'foreign'
      ? GIVES_DURATION.test(`${type.path}.${type.hint}`)
      : valueTypeOf(types, type) === 'duration';
  if (!isDuration && (!localType(type) || selectMember(types, type, 'String')?.kind !== 'method')) return undefined;
  const verbs = call.name === 'Sprintf' ? textOf(call.args[0]?.value())?.match(/%[^a-zA-Z%]*[a-zA-Z]/g) : undefined;
  if (verbs?.[index - 1]?.endsWith('d')) return undefined;
  if (isDuration) return graph.method('String', arg.value());
  const method = graph.make({ kind: 'method', name: 'String', receiver: arg.value(), type });
  const [frame] = calls.callBack(call, method, () => graph.nil);
  return frame && calls.returned(frame, 0);
}

function isFolded(call: Call): boolean {
  const name = fullNameOf(call);
  if (call.receiver || call.step.spread || !modelOf('call', name)) return false;
  return JOINS_PATH.test(name) || (call.path === 'strings' && !NOT_FOLDED.has(call.name));
}

/** A call is worked out when every argument is known, by the library that the interpreter uses. */
function folded({ graph, collections }: Engine, name: string, args: Value[]): Value {
  const literals = args.flatMap((arg) => (arg.kind === 'constant' ? [arg.value] : []));
  const isKnown = literals.length === args.length;
  if (!isKnown && JOINS_PATH.test(name))
    return graph.concat(args.flatMap((arg) => [graph.constant('/'), arg]).slice(1));
  const result = isKnown ? foldCall(name, literals) : undefined;
  if (result === undefined) return graph.call(name, ...args);
  return Array.isArray(result)
    ? collections.list(result.map((item) => () => graph.constant(item)))
    : graph.constant(result);
}

/** `Sprint` puts a space between two operands of which neither is a string. */
function sprinted(engine: Engine, args: readonly Printed[]): Value | undefined {
  const { graph } = engine;
  const parts: Value[] = [];
  for (const [index, { value, verb, isString }] of args.entries()) {
    const before = args[index - 1];
    if (before && !before.isString && !isString) {
      if (before.verb === undefined || verb === undefined) return undefined;
      parts.push(graph.constant(' '));
    }
    parts.push(spelled(engine, value, verb));
  }
  return graph.concat(parts);
}

/** A number or a Boolean as text. Its zero may be spelled as nil, which only the verb tells from an empty string. */
function spelled({ graph }: Engine, value: Value, verb: string | undefined): Value {
  if (verb === undefined) return value;
  const isKnown = leavesOf(value).every(({ kind }) => kind === 'constant');
  if (!isKnown) return graph.operation('format', value, graph.constant(verb));
  return graph.concat([graph.map(value, (leaf) => (leaf === graph.nil ? graph.constant(verb === '%d' && 0) : leaf))]);
}

function formatted(engine: Engine, format: Value, args: Printed[] | undefined): Value | undefined {
  const { graph } = engine;
  const text = textOf(format);
  if (text === undefined || !args) return undefined;
  const pieces = text.split(/(%(?:\[\d+\])?[-+# 0-9.]*[a-zA-Z%])/);
  if (!fitsArguments(pieces, args.length)) return undefined;
  let next = 0;
  const parts = pieces.map((piece, index) => {
    if (index % 2 === 0 || piece === '%%') return graph.constant(index % 2 === 0 ? piece : '%');
    const chosen = /\[(\d+)\]/.exec(piece)?.[1];
    next = chosen === undefined ? next + 1 : Number(chosen);
    const { value: arg = graph.nil, verb } = args[next - 1] ?? {};
    const letter = /^%(?:\[\d+\])?([svdt])$/.exec(piece)?.[1];
    if (letter) return spelled(engine, arg, letter === 'd' || letter === 't' ? `%${letter}` : verb);
    return (piece === '%c' ? graph.character(arg) : undefined) ?? byVerb(engine, arg, piece);
  });
  return graph.concat(parts);
}

/** Go prints a complaint for a verb without an argument, and the reverse. A `*` takes an argument of its own. */
function fitsArguments(pieces: readonly string[], count: number): boolean {
  if (pieces.some((piece, index) => index % 2 === 0 && piece.includes('%'))) return false;
  const verbs = pieces.filter((piece, index) => index % 2 === 1 && piece !== '%%');
  return verbs.length === count || verbs.some((verb) => verb.includes('['));
}

function byVerb({ graph }: Engine, value: Value, verb: string): Value {
  const text = value.kind === 'constant' ? formatDatum(value.value, verb) : undefined;
  return isLiteral(text) ? graph.constant(text) : graph.operation('format', value, graph.constant(verb));
}

function joined({ graph }: Engine, list: Value, separator: Value): Value {
  const isFixed =
    list.kind === 'list' &&
    !list.base &&
    list.entries.every(({ item, guard }) => guard === graph.true && !item.spread && !item.replaces);
  if (!isFixed) return graph.call('strings.Join', list, separator);
  return graph.concat(list.entries.flatMap(({ item }) => [separator, item.value()]).slice(1));
}
