// Which places and which constants each term of a decision may hold. It errs towards too many of both.
import { isRecord, own, unique, uniqueBy } from '../../core/values.js';
import { isLiteral, type Place } from '../data.js';
import { placeIn, type Situation } from '../inputs.js';
import { inputId, loopAt, type Input, type Literal, type Logic, type Term, type TermOf } from '../terms.js';
import { keyOf } from './places.js';

/** Steps of a path that stand for every item or value, and for the keys of a map. No JSON name is like them. */
export const EVERY = '\0every';
export const KEYS = '\0keys';

const MOST_LITERALS = 200;
const MOST_SOURCES = 200;
const LONGEST_PATH = 12;
const DEEPEST_NESTING = 3;
/** What a loop carries is known one pass later than what it starts with. */
const PASSES = 3;

export interface Source extends Place {
  /** Whether the term holds the value itself, and not something worked out from it. */
  isRaw: boolean;
  /** How many lists, maps or structs the program has put around it. */
  depth: number;
}

export interface Flow {
  sources: readonly Source[];
  literals: readonly Literal[];
  /** Whether it may hold something besides: an open input, or the result of a computation. */
  isVague: boolean;
}

export const NO_FLOW: Flow = { sources: [], literals: [], isVague: false };

export function joined(flows: readonly Flow[]): Flow {
  const [first = NO_FLOW, second] = flows;
  if (!second) return first;
  const sources = uniqueBy(
    flows.flatMap((flow) => flow.sources),
    (source) => `${keyOf(source)} ${source.isRaw} ${source.depth}`,
  );
  const literals = unique(flows.flatMap((flow) => flow.literals));
  return {
    sources: sources.slice(0, MOST_SOURCES),
    literals: literals.slice(0, MOST_LITERALS),
    isVague: flows.some(({ isVague }) => isVague) || literals.length > MOST_LITERALS || sources.length > MOST_SOURCES,
  };
}

/** By term. */
export function flowsOf(logic: Logic, situation: Situation): Flow[] {
  const flows: Flow[] = [];
  for (let pass = logic.loops.length > 0 ? PASSES : 1; pass > 0; pass -= 1)
    logic.terms.forEach((term, id) => (flows[id] = flowOf(term, flows, logic, situation)));
  return flows;
}

function flowOf(term: Term, flows: readonly Flow[], logic: Logic, situation: Situation): Flow {
  const args = term.args.map((id) => flows[id] ?? NO_FLOW);
  const [first = NO_FLOW, second = NO_FLOW] = args;
  switch (term.op) {
    case 'constant':
      return { ...NO_FLOW, literals: [term.value] };
    case 'input':
      return inputFlow(term, first, situation);
    case 'if':
      return joined(args.slice(1));
    case 'equal':
    case 'less':
    case 'isNil':
    case 'isEmpty':
    case 'has':
    case 'more':
      return { ...NO_FLOW, literals: [true, false] };
    case 'error':
    case 'skip':
    case 'delete':
      return NO_FLOW;
    case 'address':
    case 'deref':
    case 'identity':
    case 'result':
    case 'reversed':
    case 'spread':
      return first;
    case 'list':
    case 'map':
      return joined(args);
    case 'append':
    case 'put':
    case 'struct':
    case 'repeat':
      return wrapped(joined(args));
    case 'get':
      return inside(first, stepsOf(second));
    case 'item':
      return inside(first, [EVERY]);
    case 'key':
      return inside(first, [KEYS]);
    case 'field':
      return inside(first, [term.name.replace(/^./, (letter) => letter.toLowerCase())]);
    case 'carried': {
      const slot = loopAt(logic, term.loop).slots[term.slot];
      return joined(slot ? [flows[slot.initial] ?? NO_FLOW, flows[slot.next] ?? NO_FLOW] : []);
    }
    case 'concat':
      return args.every(isFixed)
        ? { ...computed(joined(args)), literals: [args.map(({ literals }) => literals[0]).join('')], isVague: false }
        : computed(joined(args));
    case 'slice':
      return joined([first, computed(first)]);
    case 'round':
    case 'unknown':
      return { ...NO_FLOW, isVague: true };
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'divide':
    case 'quotient':
    case 'remainder':
    case 'shiftLeft':
    case 'shiftRight':
    case 'bitAnd':
    case 'bitOr':
    case 'bitXor':
    case 'bitClear':
    case 'format':
    case 'length':
    case 'call':
    case 'method':
      return computed(joined(args));
  }
}

/** Whether it holds constants and settings only. */
export function isConstant({ sources, isVague }: Flow): boolean {
  return !isVague && sources.every(({ id }) => id !== undefined);
}

export function isFixed(flow: Flow): boolean {
  return isConstant(flow) && flow.literals.length === 1;
}

export function stepsOf(key: Flow): string[] {
  const names = key.literals.map((literal) => (typeof literal === 'string' ? literal : EVERY));
  return unique(isConstant(key) ? names : [EVERY]);
}

function computed({ sources, literals }: Flow): Flow {
  return { sources: sources.map((source) => ({ ...source, isRaw: false, depth: 0 })), literals, isVague: true };
}

function wrapped(flow: Flow): Flow {
  const sources = flow.sources.map((source) => ({ ...source, depth: Math.min(source.depth + 1, DEEPEST_NESTING) }));
  return { ...flow, sources };
}

function inside(flow: Flow, steps: readonly string[]): Flow {
  const sources = flow.sources.flatMap((source) => {
    if (source.depth > 0) return [{ ...source, depth: source.depth - 1 }];
    if (!source.isRaw || source.id !== undefined || source.path.length >= LONGEST_PATH) return [source];
    return steps.map((step) => ({ ...source, path: [...source.path, step] }));
  });
  return { ...flow, sources };
}

function inputFlow({ input }: TermOf<'input'>, holder: Flow, { object, given }: Situation): Flow {
  const picked = input.path.findLastIndex((step) => step.endsWith(']')) + 1;
  const start = placeIn(object.kind, input);
  const isHeld = picked > 0 || input.kind === 'object';
  const held = isHeld ? holder.sources.filter(({ id }) => id === undefined) : [];
  if (held.length > 0) {
    const further = (source: Source): Source =>
      source.isRaw ? { ...source, path: [...source.path, ...input.path.slice(picked)] } : source;
    return { ...NO_FLOW, sources: held.map(further) };
  }
  if (start && picked === 0) {
    const depth = input.path.length === 0 && input.type === 'list' ? 1 : 0;
    return { ...NO_FLOW, sources: [{ path: [...start, ...input.path], isRaw: true, depth }] };
  }
  const id = inputId(input);
  const value = givenFor(input, given) ?? input.default;
  const literals = unique([...scalarsIn(value, input), ...(picked > 0 ? holder.literals : [])]);
  return { sources: [{ id, path: [], isRaw: true, depth: 0 }], literals, isVague: value === undefined };
}

/** What is given for an input, or for something that holds it. */
function givenFor(input: Input, given: Situation['given']): unknown {
  for (let length = input.path.length; length >= 0; length -= 1) {
    const json = own(given, inputId({ ...input, path: input.path.slice(0, length) }));
    if (json !== undefined) return json;
  }
  return undefined;
}

function scalarsIn(json: unknown, input: Input): Literal[] {
  if (Array.isArray(json)) return json.flatMap((item) => scalarsIn(item, input));
  if (isRecord(json)) return Object.entries(json).flatMap(([key, value]) => [key, ...scalarsIn(value, input)]);
  if (typeof json !== 'string') return isLiteral(json) ? [json] : [];
  if (input.type === 'int' || input.type === 'float') return [Number(json)];
  return input.type === 'list' || input.type === 'map' ? json.split(/[,=]/) : [json];
}
