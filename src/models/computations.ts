import { posix } from 'node:path';
import { once } from '../core/memo.js';
import type { ValueType } from '../decision/terms.js';
import {
  leavesOf,
  localType,
  selectMember,
  textOf,
  UNKNOWN,
  type Call,
  type Engine,
  type Literal,
  type Outcome,
  type Value,
} from '../go/index.js';
import { argument, callName, yielding } from './call.js';
import { worded } from './errors.js';
import { COMPARES, POINTER_HELPER, VERDICTS } from './library.js';
import { sorted } from './sorting.js';
import { valueTypeOf } from './value-types.js';
import { writing } from './writers.js';

type Fold = (...texts: string[]) => Literal | string[];

/** An argument of `fmt`, and the verb that `%v` stands for with its type. */
interface Printed {
  value: Value;
  verb?: string | undefined;
}

const VERBS: Partial<Record<ValueType, string>> = { int: '%d', bool: '%t' };

/** Functions that are worked out when every argument is known. */
const FOLDS: Readonly<Record<string, Fold>> = {
  'strings.ToLower': (text) => text.toLowerCase(),
  'strings.ToUpper': (text) => text.toUpperCase(),
  'strings.TrimSpace': (text) => text.trim(),
  'strings.TrimPrefix': (text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text),
  'strings.TrimSuffix': (text, suffix) => (suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : text),
  'strings.HasPrefix': (text, prefix) => text.startsWith(prefix),
  'strings.HasSuffix': (text, suffix) => text.endsWith(suffix),
  'strings.Contains': (text, part) => text.includes(part),
  'strings.ReplaceAll': (text, from, to) => text.split(from).join(to),
  'strings.Replace': (text, from, to, count) =>
    count === '1' ? text.replace(from, () => to) : text.split(from).join(to),
  'strings.Split': (text, separator) => text.split(separator),
  'strings.Fields': (text) => text.split(/\s+/).filter(Boolean),
  'path.Join': (...parts) => posix.join(...parts),
  'filepath.Join': (...parts) => posix.join(...parts),
};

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
      return text ? { value: text } : { value: arg(index), verb: VERBS[valueTypeOf(engine.types, each.type())] };
    });
  const applied = (other: string, given = all()): Value =>
    graph.mapAll(COMPARES.test(other) ? given.map((each) => worded(engine, each)) : given, (args) =>
      folded(engine, other, args),
    );
  if (name === 'strings.Replace' && arg(3) === graph.constant(-1))
    return model(() => applied('strings.ReplaceAll', all().slice(0, 3)));
  if (name in FOLDS && !call.step.spread) return model(() => applied(name));
  const verdict = /(?:admission|webhook)$/.test(call.path) && !call.receiver ? VERDICTS[call.name] : undefined;
  if (verdict !== undefined) return model(() => graph.call(`admission.${call.name}`, ...all().slice(0, verdict)));
  if (POINTER_HELPER.test(name)) return model(() => arg(0));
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
      return call.step.spread
        ? undefined
        : model(() => graph.concat(printed().map(({ value, verb }) => spelled(engine, value, verb))));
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
          graph.operation('identity', graph.call(name, ...all())),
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
      return undefined;
  }
}

/** fmt prints a value by its `String` method, unless the verb asks for a number. */
function byStringMethod({ graph, calls, types }: Engine, call: Call, index: number): Value | undefined {
  const arg = call.args[index];
  const type = arg?.type();
  if (!arg || !type || !localType(type) || selectMember(types, type, 'String')?.kind !== 'method') return undefined;
  const verbs = call.name === 'Sprintf' ? textOf(call.args[0]?.value())?.match(/%[^a-zA-Z%]*[a-zA-Z]/g) : undefined;
  if (verbs?.[index - 1]?.endsWith('d')) return undefined;
  const method = graph.make({ kind: 'method', name: 'String', receiver: arg.value(), type });
  const [frame] = calls.callBack(call, method, () => graph.nil);
  return frame && calls.returned(frame, 0);
}

function folded({ graph, collections }: Engine, name: string, args: Value[]): Value {
  const fold = FOLDS[name];
  const texts = args.flatMap((arg) => (arg.kind === 'constant' ? [String(arg.value ?? '')] : []));
  if (!fold || texts.length < args.length || args.length < fold.length) {
    const slash = graph.constant('/');
    return name.endsWith('path.Join')
      ? graph.concat(args.flatMap((arg) => [slash, arg]).slice(1))
      : graph.call(name, ...args);
  }
  const result = fold(...texts);
  return Array.isArray(result)
    ? collections.list(result.map((text) => () => graph.constant(text)))
    : graph.constant(result);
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
  let next = 0;
  const parts = text.split(/(%(?:\[\d+\])?[-+# 0-9.]*[a-zA-Z%])/).map((piece, index) => {
    if (index % 2 === 0 || piece === '%%') return graph.constant(index % 2 === 0 ? piece : '%');
    const chosen = /\[(\d+)\]/.exec(piece)?.[1];
    next = chosen === undefined ? next + 1 : Number(chosen);
    const { value: arg = graph.nil, verb } = args[next - 1] ?? {};
    const letter = /^%(?:\[\d+\])?([svdt])$/.exec(piece)?.[1];
    if (letter) return spelled(engine, arg, letter === 'd' || letter === 't' ? `%${letter}` : verb);
    return (piece === '%c' ? graph.character(arg) : undefined) ?? graph.operation('format', arg, graph.constant(piece));
  });
  return graph.concat(parts);
}

function joined({ graph }: Engine, list: Value, separator: Value): Value {
  const isFixed =
    list.kind === 'list' &&
    !list.base &&
    list.entries.every(({ item, guard }) => guard === graph.true && !item.spread && !item.replaces);
  if (!isFixed) return graph.call('strings.Join', list, separator);
  return graph.concat(list.entries.flatMap(({ item }) => [separator, item.value()]).slice(1));
}
