import { unique } from '../core/values.js';
import type { Cause } from '../decision/causes.js';
import { TermList } from '../decision/term-list.js';
import {
  outputsOf,
  termAt,
  type Logic,
  type Operator,
  type SourceLine,
  type Term,
  type TermId,
} from '../decision/terms.js';
import {
  isOpaque,
  textOf,
  type Engine,
  type Item,
  type Position,
  type Site,
  type Value,
  type ValueOf,
} from '../go/index.js';
import { ownCode } from '../models/as-written.js';
import { withoutMajorVersion } from '../models/call.js';
import { overridesOf } from '../models/overrides.js';
import { Alternatives } from './alternatives.js';
import { fieldInput, namedInput, settingInput } from './input-terms.js';
import { LoopSlots, type Demand } from './loop-slots.js';
import { ModuleConstants } from './module-constants.js';
import type { Outputs } from './outputs.js';

const MOST_PROXY_FIELDS = 12;
const DEEPEST_WRAPPER = 8;

/** Writes out the graph behind a decision's outputs as terms, evaluating whatever in it is still pending. */
export class Slicer {
  /** The values that each term stands for. */
  readonly origins = new Map<TermId, Value[]>();
  /** For a lookup, the terms of what it is asked. They are no part of the logic. */
  readonly questions = new Map<TermId, TermId[]>();
  private readonly list = new TermList();
  private readonly ids = new Map<Value, TermId>();
  private readonly asked = new Map<string, string[]>();
  private readonly alternatives = new Alternatives();
  private readonly slots = new LoopSlots(this.list, (value, demand) => this.term(value, demand));
  private readonly constants: ModuleConstants;
  constructor(
    private readonly engine: Engine,
    private readonly end: Position,
  ) {
    this.constants = new ModuleConstants(engine);
  }

  slice({ results, answerType, effects, fails }: Outputs): Logic {
    const logic: Logic = {
      terms: this.list.terms,
      loops: this.slots.loops,
      results: results.map((value) => this.term(value)),
      ...(answerType && { answerType }),
      effects: effects.map(({ target, value }) => ({ target, value: this.term(value) })),
      ...(fails && { fails: this.term(fails) }),
    };
    this.slots.define(() => outputsOf(logic));
    this.engine.aside(() => this.slots.define(() => [...outputsOf(logic), ...[...this.questions.values()].flat()]));
    const pairings = this.alternatives.pairings();
    return pairings.length > 0 ? { ...logic, pairings } : logic;
  }

  /**
   * The choices between a variable and what stands in for it. A comparison with the outcome folds that constant out of
   * the decision, so they are looked for among all that was evaluated.
   */
  fallbacksFor(setting: TermId): TermId[] {
    const sources = new Set(this.origins.get(setting));
    const isOfSetting = (value: Value, depth = 0): boolean => {
      if (value.kind === 'constant' || sources.has(value)) return true;
      const parts = value.kind === 'choice' ? [value.when, value.then, value.otherwise] : [];
      const all = value.kind === 'operation' ? value.args : parts;
      return all.length > 0 && depth < DEEPEST_WRAPPER && all.every((part) => isOfSetting(part, depth + 1));
    };
    const tests = (value: Value): boolean => value.kind === 'operation' && value.args.some((arg) => sources.has(arg));
    const choices = this.engine.graph
      .choices()
      .filter(({ when }) => tests(when) || (when.kind === 'operation' && when.args.some(tests)));
    return this.engine.aside(() => this.terms(choices.filter((choice) => isOfSetting(choice))));
  }

  /** With a `demand`, the structs that the value holds have only the fields that are read. */
  private term(value: Value, demand?: Demand): TermId {
    const isHolder = ['pointer', 'map', 'struct', 'list', 'choice'].includes(value.kind);
    const ids = demand && isHolder ? demand.ids : this.ids;
    const known = ids.get(value);
    if (known !== undefined) return known;
    this.engine.budget.spend();
    if (['pointer', 'map', 'struct', 'source'].includes(value.kind)) ids.set(value, this.unknown('cycle'));
    const id = this.convert(value, demand);
    ids.set(value, id);
    if (isOpaque(value)) this.origins.set(id, [...(this.origins.get(id) ?? []), value]);
    return id;
  }

  private terms(values: readonly Value[]): TermId[] {
    return values.map((value) => this.term(value));
  }

  private add(op: Operator, ...args: TermId[]): TermId {
    return this.list.add({ op, args });
  }

  private choose(...args: [when: TermId, then: TermId, otherwise: TermId]): TermId {
    return this.list.add({ op: 'if', args });
  }

  private unknown(
    cause: Cause,
    args: TermId[] = [],
    about: { name?: string; why?: string; at?: SourceLine } = {},
  ): TermId {
    return this.list.add({ op: 'unknown', cause, ...about, args });
  }

  private convert(value: Value, demand: Demand | undefined): TermId {
    const { memory, graph } = this.engine;
    switch (value.kind) {
      case 'constant':
        return this.list.add({ op: 'constant', value: value.value, args: [] });
      case 'choice':
        return this.choose(this.term(value.when), this.term(value.then, demand), this.term(value.otherwise, demand));
      case 'operation':
        return this.operation(value);
      case 'round':
      case 'carried':
        return this.slots.variable(value);
      case 'external':
        return this.unknown('module', [], { name: `${withoutMajorVersion(value.member.path)}.${value.member.name}` });
      case 'input':
        return this.list.add({
          op: 'input',
          input: fieldInput(this.engine, value),
          args: this.terms(value.via ? [value.via] : []),
        });
      case 'source':
        return this.source(value);
      case 'struct':
        return this.struct(value, demand);
      case 'list':
        return this.collection(value, demand);
      case 'map':
        return this.term(memory.read({ cell: value.cell, path: [] }, this.end), demand);
      case 'pointer': {
        const isNil = value.isNil?.() ?? graph.false;
        if (isNil === graph.true) return this.term(graph.nil);
        const address = this.add(
          'address',
          this.term(memory.read({ cell: value.cell, path: value.path }, this.end), demand),
        );
        return isNil === graph.false ? address : this.choose(this.term(isNil), this.term(graph.nil), address);
      }
      case 'failure':
        return this.list.add({ op: 'error', ...(value.reason !== undefined && { reason: value.reason }), args: [] });
      case 'function':
      case 'method':
        return this.unknown('function', this.terms(this.codeOf(value)));
      case 'never':
        return this.unknown('unreachable');
    }
  }

  /** A function that is held is not run, so it is told from another by its text. */
  private codeOf(held: ValueOf<'function' | 'method'>): Value[] {
    if (held.kind === 'function') return [this.engine.asWritten(held.routine.declaration)];
    return ownCode(this.engine, held.type, [held.name]);
  }

  private operation(value: ValueOf<'operation'>): TermId {
    const { op, name, site } = value;
    const operands = this.constants.operandsOf(value);
    if (op === 'equal') return this.comparison(operands);
    if (op === 'unknown' && name === 'caller')
      return this.unknown(name, this.terms(operands.slice(1)), {
        name: this.alternatives.identify(textOf(operands[0]) ?? ''),
      });
    const args = this.terms(operands);
    const place = site && { at: lineOf(site) };
    if (op === 'unknown')
      return this.unknown(name as Cause, name === 'among' ? args.sort((a, b) => a - b) : args, place);
    if (op === 'call' || op === 'method') return this.list.add({ op, name, ...place, args });
    return op === 'field' ? this.list.add({ op, name, args }) : this.add(op, ...args);
  }

  private comparison(operands: readonly Value[]): TermId {
    const [left, right] = operands;
    const against = right?.kind === 'constant' ? right.value : undefined;
    if (left && (against === null || against === ''))
      return this.add(against === null ? 'isNil' : 'isEmpty', this.term(left));
    const args = this.terms(operands);
    return operands.every(isPointer)
      ? this.unknown(
          'address',
          args.sort((a, b) => a - b),
        )
      : this.add('equal', ...args);
  }

  private source(value: ValueOf<'source'>): TermId {
    const { source, name, why, site } = value;
    if (source === 'lookup') return this.lookup(value);
    if (source === 'unresolved') return this.unknown(source, this.terms(value.args()), { name, why, at: lineOf(site) });
    const overrides = this.terms(overridesOf(this.engine, value));
    return this.list.add({
      op: 'input',
      input: settingInput(source, value),
      args: [...this.terms(value.args()), ...overrides],
    });
  }

  /** Lookups of one name that ask different things may get different answers, so they are numbered. */
  private lookup(value: ValueOf<'source'>): TermId {
    const { name, isDirect } = value;
    const question = this.engine.aside(() => this.terms(value.args()));
    const asked = unique([...(this.asked.get(name) ?? []), question.join()]);
    this.asked.set(name, asked);
    const detail = isDirect ? this.literalsIn(question).join(' ') : '';
    const input = {
      ...namedInput('lookup', name),
      ordinal: asked.indexOf(question.join()),
      ...(detail !== '' && { detail }),
    };
    const id = this.list.add({ op: 'input', input, args: this.slots.roundsIn(question) });
    this.questions.set(id, question);
    return id;
  }

  /** The names and selectors that a question spells out. */
  private literalsIn(question: readonly TermId[]): string[] {
    const parts = new Set(question);
    const texts: string[] = [];
    for (const id of parts) {
      const term = termAt(this.list, id);
      if (term.op === 'constant' && typeof term.value === 'string' && term.value !== '') texts.push(term.value);
      if (spellsOut(term)) for (const arg of term.args) parts.add(arg);
    }
    return texts.sort();
  }

  private struct(value: ValueOf<'struct'>, demand: Demand | undefined): TermId {
    const { objects, types } = this.engine;
    let names = value.names();
    if (value.origin === 'proxy' && !demand) {
      const isPlain = (name: string): boolean =>
        ['basic', 'slice', 'map'].includes(types.shape(objects.fieldType(value.type, name)).kind);
      const whole = { ...namedInput('state', types.nameOf(value.type)), path: ['*'] };
      if (names.length > MOST_PROXY_FIELDS) return this.list.add({ op: 'input', input: whole, args: [] });
      names = names.filter(isPlain);
    }
    // The message of a status or a condition is wording.
    const isStatus =
      value.type.kind === 'named' && !value.type.declaration && /Status$|Condition$/.test(value.type.name);
    const telling = names.filter((name) => (demand ? demand.fields.has(name) : !isStatus || name !== 'Message'));
    const fields = telling.flatMap((name) => {
      const field = value.field(name);
      const isZero = field.kind === 'constant' && !field.value;
      return isZero ? [] : [{ name, id: this.term(field, demand?.fields.get(name) === 'part' ? demand : undefined) }];
    });

    return this.list.add({ op: 'struct', names: fields.map(({ name }) => name), args: fields.map(({ id }) => id) });
  }

  private part(item: Item, keyed: boolean, demand: Demand | undefined): TermId {
    if (item.spread) return this.add('spread', this.term(item.spread, demand));
    if (item.deletes) return this.add('delete', this.term(item.key()));
    const value = this.term(item.value(), demand);
    return keyed || item.replaces ? this.add('put', this.term(item.key()), value) : this.add('append', value);
  }

  private collection({ base, entries, keyed }: ValueOf<'list'>, demand: Demand | undefined): TermId {
    const parts = entries.map(({ item, guard }) => {
      const part = this.part(item, keyed, demand);
      return guard === this.engine.graph.true ? part : this.choose(this.term(guard), part, this.add('skip'));
    });
    const start = base ? [this.add('spread', this.term(base, demand))] : [];
    return this.list.add({ op: keyed ? 'map' : 'list', args: [...start, ...parts] });
  }
}

function spellsOut(term: Term): boolean {
  if (term.op === 'call') return /\/client\.\w+$/.test(term.name);
  return ['struct', 'list', 'map', 'spread', 'append', 'put', 'concat', 'address'].includes(term.op);
}

function isPointer(value: Value): boolean {
  return value.kind === 'pointer' || (value.kind === 'input' && value.type.kind === 'pointer');
}

function lineOf({ file, offset }: Site): SourceLine {
  return { file: file.path, line: file.line(offset) };
}
