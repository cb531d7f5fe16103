import {
  leavesOf,
  looksLike,
  nameOf,
  textOf,
  type Call,
  type Declaration,
  type Engine,
  type Outcome,
  type Site,
  type Type,
  type Value,
} from '../go/index.js';
import { guessed, hintOf } from './call.js';
import { STAGED_GATES } from './library.js';

interface GateSpec {
  initial: string;
  isLocked?: boolean;
}

/** Feature gates: a test of a name against a table that the command line can change. */
export class Gates {
  constructor(private readonly engine: Engine) {}

  /** `gates.Enabled(Name)`. */
  model(call: Call): Outcome | undefined {
    const { name, args, path, receiver, site, declaration } = call;
    if (!declaration && STAGED_GATES.test(path)) return this.staged(call);
    const last = args.at(-1);
    if (!last || args.length > 2 || !looksLike('gateTest', name)) return undefined;
    if (declaration && (this.isPlainTest(declaration) || this.asksOtherGates(declaration))) return undefined;
    const names = [name, hintOf(receiver?.type), hintOf(last.type()), path.split('/').at(-1) ?? ''];
    const gate = names.some((each) => looksLike('gates', each)) ? this.named(last.value(), site) : undefined;
    return gate && guessed(this.engine, call, 'gateTest') ? { result: () => gate } : undefined;
  }

  /** `gates[Name]`. */
  index(keyType: Type, key: () => Value, site: Site): Value | undefined {
    return this.engine.guess('gateKey', hintOf(keyType), site) ? this.named(key(), site) : undefined;
  }

  /** `MustRegister(name, stage)` makes a gate, and `IsEnabled()` tests it. */
  private staged({ name, args: [id, stage], receiver, site }: Call): Outcome | undefined {
    const { graph } = this.engine;
    if (name === 'IsEnabled' && receiver) return { result: () => receiver.value() };
    const [gate, level] = name.endsWith('Register') ? [textOf(id?.value()), stage?.value()] : [];
    if (gate === undefined || level?.kind !== 'external') return undefined;
    const initial = String(/Beta|Stable/.test(level.member.name));
    const args = (): Value[] => (/Stable|Deprecated/.test(level.member.name) ? [graph.constant('locked')] : []);
    const value = graph.make({ kind: 'source', source: 'gate', name: gate, site, default: initial, args });
    return { result: (index) => (index === 0 ? value : graph.nil) };
  }

  /** A test that only consults a table of gates, under a lock or not, can be read like any other code. */
  private isPlainTest(declaration: Declaration): boolean {
    const { typing, types } = this.engine;
    const { calls, references } = typing.lowered(declaration);
    const tables = references.flatMap((expr) => (expr.kind === 'index' ? [types.shape(typing.of(expr.base))] : []));
    return (
      tables.length > 0 &&
      tables.every(
        (table) => table.kind === 'map' && looksLike('gateKey', hintOf(table.key)) && table.element.kind === 'basic',
      ) &&
      calls.every(({ discarded }) => discarded)
    );
  }

  /** A wrapper around another set of gates. */
  private asksOtherGates(declaration: Declaration): boolean {
    const { typing } = this.engine;
    return typing
      .lowered(declaration)
      .calls.some(
        ({ callee, args: [gate, more] }) =>
          looksLike('gateTest', nameOf(callee)) &&
          gate !== undefined &&
          !more &&
          looksLike('gates', hintOf(typing.of(gate))),
      );
  }

  private named(name: Value, site: Site): Value | undefined {
    const { graph } = this.engine;
    const gateOf = (leaf: Value): string | undefined => (leaf.kind === 'external' ? leaf.member.name : textOf(leaf));
    if (leavesOf(name).some((leaf) => gateOf(leaf) === undefined)) return undefined;
    return graph.map(name, (leaf) =>
      graph.share(`gate ${leaf.id}`, () => {
        const spec = textOf(leaf) ? this.engine.aside(() => this.specOf(leaf)) : undefined;
        const isLocked = spec?.isLocked === true;
        return graph.make({
          kind: 'source',
          source: 'gate',
          name: gateOf(leaf) ?? '',
          site,
          default: spec?.initial,
          args: () => (isLocked ? [graph.constant('locked')] : []),
        });
      }),
    );
  }

  /** What a table of gates has under the name. */
  private specOf(name: Value): GateSpec | undefined {
    const { engine } = this;
    const isTable = (declared: string): number => +looksLike('defaults', declared);
    const makers = engine.usages
      .spelling(textOf(name) ?? '')
      .sort((a, b) => isTable(b.routine.declaration.name) - isTable(a.routine.declaration.name));
    for (const table of makers.flatMap((lowered) => lowered.composites)) {
      const { elements, point } = table;
      if (engine.types.shape(table.type()).kind === 'struct') continue;
      const [frame] = engine.origins.framesOf(point.block.region);
      const element = frame && elements.find(({ key }) => key && engine.value(key, frame) === name);
      const state = element && this.stateOf(engine.value(element.value, frame));
      if (state !== undefined) return state;
    }
    return undefined;
  }

  /** A bool, a struct that holds one, or a list of those by version. */
  private stateOf(given: Value): GateSpec | undefined {
    const value = this.engine.memory.content(given, undefined);
    if (value.kind === 'constant')
      return typeof value.value === 'boolean' ? { initial: String(value.value) } : undefined;
    const newest = value.kind === 'list' ? value.entries.at(-1)?.item.value() : undefined;
    if (value.kind !== 'struct') return newest && this.stateOf(newest);
    const field = value.names().find((each) => looksLike('gateDefault', each));
    const unsaid = value.names().includes('PreRelease') ? { initial: 'false' } : undefined;
    const state = field === undefined ? unsaid : this.stateOf(value.field(field));
    return state && { ...state, isLocked: value.field('LockToDefault') === this.engine.graph.true };
  }
}
