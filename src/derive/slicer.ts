import { remember } from '../core/memo.js';
import {
  isOp,
  isOpaque,
  leavesOf,
  likelyName,
  textOf,
  type Engine,
  type Literal,
  type Position,
  type Value,
  type ValueOf,
} from '../go/index.js';
import { formatOf } from '../models/encoding.js';
import { COMPARES } from '../models/library.js';
import { overridesOf } from '../models/overrides.js';
import { Alternatives } from './alternatives.js';
import { IN_ANY_ORDER, type Slice, type SliceNode } from './analysis.js';
import type { Outputs } from './outputs.js';

const MOST_PROXY_FIELDS = 12;

/** Writes out the graph behind a decision's outputs, evaluating whatever in it is still pending. */
export class Slicer {
  readonly nodes: SliceNode[] = [];
  /** The values that each node stands for. */
  readonly origins: Value[][] = [];
  /** For a lookup, the nodes of what it is asked. They are no part of the logic. */
  readonly questions = new Map<number, number[]>();
  private readonly indexes = new Map<Value, number>();
  private readonly shared = new Map<string, number>();
  private readonly externals = new Map<Value, boolean>();
  private readonly asked = new Map<string, string[]>();
  private readonly alternatives = new Alternatives();
  /** What loops make of the values that they carry. These are written as outputs, so that the slice has no cycle. */
  private readonly nextRounds: (() => Value)[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly end: Position,
  ) {}

  slice({ values, fails }: Outputs): Slice {
    const outputs = values.map((value) => this.node(value));
    const failure = fails && this.node(fails);
    for (const next of this.nextRounds) outputs.push(this.node(next()));
    for (const pairing of this.alternatives.pairings()) outputs.push(this.add('pairing', [], pairing));
    return { nodes: this.nodes, outputs, fails: failure };
  }

  private node(value: Value): number {
    const known = this.indexes.get(value);
    if (known !== undefined) return known;
    this.engine.budget.spend();
    if (['pointer', 'map', 'struct', 'source'].includes(value.kind)) this.indexes.set(value, this.add('cycle'));
    const index = this.convert(value);
    this.indexes.set(value, index);
    if (isOpaque(value)) this.origins[index]?.push(value);
    return index;
  }

  private add(op: string, args: number[] = [], value?: Literal): number {
    const key = JSON.stringify([op, args, value]);
    let index = this.shared.get(key);
    if (index === undefined) {
      index = this.nodes.push(value === undefined ? { op, args } : { op, args, value }) - 1;
      this.origins.push([]);
      this.shared.set(key, index);
    }
    return index;
  }

  private convert(value: Value): number {
    const { memory, graph } = this.engine;
    switch (value.kind) {
      case 'constant':
        return this.add('constant', [], value.value);
      case 'choice':
        return this.add(
          'if',
          [value.when, value.then, value.otherwise].map((each) => this.node(each)),
        );
      case 'operation':
        return this.operation(value);
      case 'external':
        return this.add('external', [], `${likelyName(value.member.path)}.${value.member.name}`);
      case 'input': {
        const name = value.role === 'carrier' && value.path.length === 0 ? '' : [value.root, ...value.path].join('.');
        // What is decoded and then used whole has as many inputs as its type has fields.
        const isDecoded =
          value.path.length === 0 && value.via?.kind === 'operation' && /^(?:decoded|defaulted)/.test(value.via.name);
        const format = isDecoded ? formatOf(this.engine, value.type) : '';
        return this.add('input', value.via ? [this.node(value.via)] : [], `${name}#${value.ordinal}${format}`);
      }
      case 'source':
        return this.source(value);
      case 'struct':
        return this.struct(value);
      case 'list':
        return this.list(value);
      case 'pointer':
      case 'map': {
        const place = { cell: value.cell, path: value.kind === 'pointer' ? value.path : [] };
        const held = memory.read(place, this.end);
        return this.node(
          value.kind === 'pointer' ? graph.choose(value.isNil?.() ?? graph.false, graph.nil, held) : held,
        );
      }
      default:
        return this.add(value.kind);
    }
  }

  private operation(value: ValueOf<'operation'>): number {
    const { args, next } = value;
    const name = sliceOp(value);
    if (next) {
      const sofar = args.map((arg) => this.node(arg));
      this.nextRounds.push(next);
      return this.add(name, sofar, this.nextRounds.length);
    }
    if (name === 'which') return this.alternative(args);
    const [first, second] = args;
    if (name === 'write' && second) return this.add(name, [this.node(second)], textOf(first));
    const isKey = (index: number): boolean =>
      (name === 'get' || name === 'has') && index === 1 && first?.kind === 'input';
    const mayBeConstant = (arg: Value): boolean => leavesOf(arg).some((leaf) => this.isExternal(leaf));
    const comparesInput = (name === '==' || COMPARES.test(name)) && args.some(mayBeConstant) && args.some(isGiven);
    const operands = args.map((arg, index) =>
      this.node((isKey(index) || comparesInput) && mayBeConstant(arg) ? this.resolved(arg) : arg),
    );
    if (name === 'among') operands.sort((a, b) => a - b);
    return this.add(name, operands);
  }

  private alternative([origin, index]: Value[]): number {
    return this.add('which', index ? [this.node(index)] : [], this.alternatives.identify(textOf(origin) ?? ''));
  }

  /** Whether a value is a name in another module, or is spelled with one. */
  private isExternal(value: Value): boolean {
    if (value.kind !== 'operation') return value.kind === 'external';
    const isSpelling = isOp(value, 'concat', 'field', 'method') || value.name === '+';
    return isSpelling && remember(this.externals, value, () => value.args.some((arg) => this.isExternal(arg)), false);
  }

  /** Reads the constants of other modules in a key or a compared value. This is what makes a module needed. */
  private resolved(value: Value): Value {
    const { graph, types, origins, objects } = this.engine;
    return graph.map(value, (leaf) => {
      if (leaf.kind === 'external') {
        const declaration = types.program.load(leaf.member);
        const isValue = declaration?.kind === 'const' || declaration?.kind === 'var';
        return isValue ? this.resolved(origins.global(declaration).initial()) : leaf;
      }
      if (leaf.kind !== 'operation' || !this.isExternal(leaf)) return leaf;
      if (leaf.op === 'concat' || (leaf.name === '+' && leaf.args.some((arg) => this.resolved(arg) !== arg)))
        return graph.concat(leaf.args.map((arg) => this.resolved(arg)));
      const [holder, another] = leaf.args;
      const struct = holder && !another && leaf.op === 'field' ? this.resolved(holder) : undefined;
      return struct?.kind === 'struct' || struct?.kind === 'pointer'
        ? this.resolved(objects.field(struct, leaf.name, undefined))
        : leaf;
    });
  }

  private source(value: ValueOf<'source'>): number {
    const name = `${value.source}:${value.name}`;
    const args = (): number[] => value.args().map((arg) => this.node(arg));
    if (value.source !== 'lookup') {
      const overrides = overridesOf(this.engine, value).map((each) => this.node(each));
      return this.add('input', [...args(), ...overrides], name);
    }
    // Lookups of one name that ask different things may get different answers, so they are numbered.
    const question = this.engine.aside(args);
    const asked = this.asked.get(name) ?? [];
    if (!asked.includes(question.join())) this.asked.set(name, asked.concat(question.join()));
    const spelled = value.isDirect ? this.literalsIn(question).join(' ') : '';
    const index = this.add('input', [], `${name}#${this.asked.get(name)?.indexOf(question.join())} ${spelled}`);
    this.questions.set(index, question);
    return index;
  }

  /** The names and selectors that a question spells out. */
  private literalsIn(question: readonly number[]): string[] {
    const parts = new Set(question);
    for (const index of parts) {
      const { op = '', args = [] } = this.nodes[index] ?? {};
      if (/^(?:struct|field|list|entry|concat|.*\/client\.\w+)$/.test(op)) for (const arg of args) parts.add(arg);
    }
    return [...parts]
      .flatMap((index) => (this.nodes[index]?.op === 'constant' ? this.nodes[index].value : []))
      .filter((value) => typeof value === 'string' && value !== '')
      .map(String)
      .sort();
  }

  private struct(value: ValueOf<'struct'>): number {
    const { objects, types, graph } = this.engine;
    let names = value.names();
    if (value.origin === 'proxy') {
      const isPlain = (name: string): boolean =>
        ['basic', 'slice', 'map'].includes(types.shape(objects.fieldType(value.type, name)).kind);
      if (names.length > MOST_PROXY_FIELDS) {
        return this.node(
          graph.make({
            kind: 'input',
            role: 'state',
            root: types.nameOf(value.type),
            path: ['*'],
            ordinal: 0,
            type: value.type,
          }),
        );
      }
      names = names.filter(isPlain);
    }
    // The message of a status or a condition is wording.
    const isStatus =
      value.type.kind === 'named' && !value.type.declaration && /Status$|Condition$/.test(value.type.name);
    const telling = isStatus ? names.filter((name) => name !== 'Message') : names;
    const fields = telling.flatMap((name) => {
      const field = value.field(name);
      const isZero = field.kind === 'constant' && !field.value;
      return isZero ? [] : [this.add('field', [this.node(field)], name)];
    });
    return this.add('struct', fields);
  }

  private list({ base, entries, keyed }: ValueOf<'list'>): number {
    const items = entries.map(({ item, guard }) => {
      const parts = [...(keyed ? [item.key()] : []), item.value()].map((part) => this.node(part));
      const entry = this.add(item.deletes ? 'deletion' : 'entry', parts);
      return guard === this.engine.graph.true ? entry : this.add('if', [this.node(guard), entry, this.add('absent')]);
    });
    const keys = keyed ? entries.map(({ item }) => item.key()) : [];
    const isUnordered = keyed && keys.every(({ kind }) => kind === 'constant') && new Set(keys).size === keys.length;
    return this.add('list', [...(base ? [this.node(base)] : []), ...items], isUnordered ? IN_ANY_ORDER : undefined);
  }
}

/** Whether a value comes from an object or a setting, as opposed to the answer of a call. */
function isGiven(value: Value): boolean {
  const parts = new Set(leavesOf(value));
  for (const part of parts) {
    if (part.kind === 'input' && part.role !== 'state') return true;
    if (part.kind === 'source' && (part.source === 'flag' || part.source === 'env')) return true;
    if (part.kind === 'operation' && part.op !== 'result')
      for (const arg of part.args.flatMap(leavesOf)) parts.add(arg);
  }
  return false;
}

function sliceOp({ op, name }: ValueOf<'operation'>): string {
  if (op === 'method' || op === 'field') return `.${name}`;
  const spelled: Record<string, string> = {
    equal: '==',
    less: '<',
    add: 'sum',
    multiply: '*',
    subtract: '-',
    quotient: '/',
    remainder: '%',
    length: 'len',
    caller: 'which',
    type: 'is',
    identity: 'position',
    key: op === 'key' ? 'key' : 'binding key',
  };
  return spelled[name || op] ?? (name || op);
}
