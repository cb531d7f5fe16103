import { once } from '../core/memo.js';
import type { ValueType } from '../decision/terms.js';
import {
  exprsIn,
  isFlag,
  leavesOf,
  nameOf,
  pointee,
  textOf,
  UNKNOWN,
  type Call,
  type CallStep,
  type Engine,
  type ExprOf,
  type Frame,
  type Outcome,
  type Value,
  type Variable,
  type Write,
} from '../go/index.js';
import { ownCode } from './as-written.js';
import { argument, guessed, hintOf, yielding } from './call.js';
import { printed } from './defaults.js';
import {
  FLAG_CALLBACK,
  FLAG_DEFINER,
  FLAG_GETTER,
  FLAG_PACKAGE,
  KINGPIN_PACKAGE,
  READS_VARIABLE,
  URFAVE_PACKAGE,
  VIPER_PACKAGE,
} from './library.js';
import { overridesOf } from './overrides.js';
import { settingType } from './value-types.js';

/** Models of the libraries that read the command line and the environment. */
export class Settings {
  constructor(private readonly engine: Engine) {}

  model(call: Call): Outcome | undefined {
    const { path, name, args, receiver } = call;
    if (READS_VARIABLE.test(`${path}.${name}`)) {
      return yielding(
        this.engine,
        once(() => this.setting('env', call, argument(this.engine, call, 0))),
      );
    }
    if (path === 'os' && name === 'ExpandEnv') return this.expanded(call);
    if (KINGPIN_PACKAGE.test(path)) return this.kingpin(call);
    if (VIPER_PACKAGE.test(path) && args.length === 1 && /^(?:Get|Is|String|Bool|Int)/.test(name))
      return this.configKey(call);
    const isFlagSet =
      FLAG_PACKAGE.test(path) ||
      guessed(this.engine, call, 'flagSet', hintOf(receiver?.type)) ||
      (path === '' && guessed(this.engine, call, 'flagBinder'));
    if (isFlagSet && FLAG_DEFINER.test(name) && args.length >= 3) return this.definition(call);
    const isGetter = isFlagSet ? FLAG_GETTER.test(name) : URFAVE_PACKAGE.test(path) && FLAG_DEFINER.test(name);
    return isGetter && args.length === 1
      ? yielding(
          this.engine,
          once(() => this.byName(call)),
        )
      : undefined;
  }

  /** `cli.StringFlag{Name: name, Value: default, EnvVars: names}`. */
  declared(literal: ExprOf<'composite'>, frame: Frame): Value | undefined {
    const { engine } = this;
    const type = pointee(literal.type());
    if (type.kind !== 'named' || !URFAVE_PACKAGE.test(type.path)) return undefined;
    const [name, initial, variables] = ['Name', 'Value', 'EnvVars'].map((field) => {
      const element = literal.elements.find((each) => each.name === field);
      return element && engine.value(element.value, frame);
    });
    if (!name || !type.name.endsWith('Flag')) return undefined;
    const place = { site: engine.site(literal, frame) };
    const flag = this.setting(
      'flag',
      place,
      name,
      initial ?? engine.graph.constant(type.name === 'BoolFlag' ? false : ''),
      settingType(type.name.replace(/Flag$/, '')),
    );
    const names = variables ? engine.collections.visited(variables).map(({ item }) => item.value()) : [];
    return engine.graph.either(`environment ${flag.id}`, [
      flag,
      ...names.map((each) => this.setting('env', place, each)),
    ]);
  }

  /** The parameter of the literal in `Func(name, usage, func(text string) error {…})`. */
  passedTo({ declaredAt }: Variable): Value | undefined {
    const { engine } = this;
    const { routine } = declaredAt.block.region;
    const step = engine.typing
      .lowered(routine.declaration)
      .calls.find(({ args }) => args.some((arg) => arg.kind === 'closure' && arg.routine === routine));
    const name = step?.args[0];
    if (!name || !FLAG_CALLBACK.test(nameOf(step.callee))) return undefined;
    const flags = engine.origins
      .framesOf(step.before.block.region)
      .map((frame) => this.setting('flag', { site: engine.site(step, frame) }, engine.value(name, frame)));
    // It is not bound to a variable, so whatever that held before still counts.
    return engine.graph.unknown('passed', ...flags);
  }

  /** A setting whose name is one of the values of `name`. */
  setting(
    source: 'flag' | 'env',
    { site }: Pick<Call, 'site'>,
    name: Value,
    initial?: Value,
    valueType?: ValueType,
  ): Value {
    const { graph } = this.engine;
    return graph.map(name, (leaf) => {
      const text = textOf(leaf);
      if (text === undefined)
        return graph.unresolved(
          `name of a ${source === 'env' ? 'variable' : 'flag'}`,
          'it is computed while the program runs',
          site,
          () => [leaf],
        );
      const args = (): Value[] => (initial && initial.kind !== 'constant' && initial.kind !== 'list' ? [initial] : []);
      const create = (): Value =>
        graph.make({
          kind: 'source',
          source,
          name: text,
          site,
          valueType,
          default: initial && printed(initial, valueType === 'duration'),
          args,
        });
      return graph.share(`${source} ${text} ${site.file.path} ${site.offset}`, create);
    });
  }

  private expanded(call: Call): Outcome {
    const { graph } = this.engine;
    const expand = (template: Value): Value => {
      const pieces = textOf(template)
        ?.split(/\$\{?(\w+)\}?/)
        .map((piece) => graph.constant(piece));
      if (!pieces) return this.setting('env', call, template);
      return graph.concat(pieces.map((piece, index) => (index % 2 === 0 ? piece : this.setting('env', call, piece))));
    };
    return { result: once(() => graph.map(argument(this.engine, call, 0), expand)) };
  }

  /** `XVar(&p, name, default, usage)`, `X(name, default, usage)` and `Var(value, name, usage)`, with or without P. */
  private definition(call: Call): Outcome {
    const { engine } = this;
    const [, type, binds, short] = FLAG_DEFINER.exec(call.name) ?? [];
    const nameAt = binds ? 1 : 0;
    const hasDefault = type !== undefined && type !== 'Count';
    const flag = (before?: () => Value): Value => {
      const initial = hasDefault ? argument(engine, call, nameAt + (short ? 2 : 1)) : before?.();
      const setting = this.setting('flag', call, argument(engine, call, nameAt), initial, settingType(type ?? ''));
      const parsers = type === undefined ? ownCode(engine, call.args[0]?.type() ?? UNKNOWN, ['Set']) : [];
      return engine.graph.map(setting, (leaf) =>
        leaf.kind === 'source' && parsers.length > 0
          ? engine.graph.make({ ...leaf, args: () => [...leaf.args(), ...parsers] })
          : leaf,
      );
    };
    return {
      result: () => (binds ? engine.graph.nil : flag()),
      writes: () => (binds ? this.binding(call, (before) => this.besideAliases(call, flag(before), before)) : []),
    };
  }

  /** Two flags that one function binds to one variable can each set it. */
  private besideAliases({ step, position }: Call, flag: Value, before: () => Value): Value {
    const { graph, typing } = this.engine;
    const spelling = ({ args: [target] }: CallStep): string =>
      target
        ? exprsIn(target)
            .map((expr) => (expr.kind === 'local' ? expr.variable.name : nameOf(expr)))
            .join()
        : '';
    const hasAlias = typing
      .lowered(position.frame.routine.declaration)
      .calls.some(
        (other) =>
          other.until < step.until && nameOf(other.callee).includes('Var') && spelling(other) === spelling(step),
      );
    const aliases = hasAlias ? leavesOf(before()).filter(isFlag) : [];
    return graph.either(`aliases of ${flag.id}`, [flag, ...aliases]);
  }

  private binding(call: Call, value: Write['value']): Write[] {
    // The target may be wrapped in a value of the flag's own: `Var(newMode(&c.Mode), …)`.
    const [first] = call.step.args;
    const target = first?.kind === 'result' && first.call.args[0]?.kind === 'address' ? first.call.args[0] : first;
    return target ? [{ pointer: this.engine.value(target, call.position.frame), value }] : [];
  }

  /** `app.Flag(name, help).Default(text).Envar(name).XVar(&p)`. */
  private kingpin(call: Call): Outcome {
    const { engine } = this;
    const { graph } = engine;
    const first = (): Value => argument(engine, call, 0);
    const clause = once(() => {
      if (call.name === 'Flag') return this.setting('flag', call, first());
      return graph.map(call.receiver?.value() ?? graph.nil, (flag) => {
        if (flag.kind !== 'source') return graph.unknown('plumbing');
        if (call.name === 'Default') {
          const defaults = call.args.map((_, index) => argument(engine, call, index));
          const args = (): Value[] => [...flag.args(), ...defaults.filter(({ kind }) => kind !== 'constant')];
          const initial = call.step.spread ? first() : engine.collections.list(defaults.map((each) => () => each));
          return graph.make({ ...flag, default: printed(initial, false), args });
        }
        const valueType = settingType(call.name.replace(/Var$/, ''));
        if (valueType) return graph.make({ ...flag, valueType });
        return call.name === 'Envar'
          ? graph.make({ ...flag, args: () => [...flag.args(), this.setting('env', call, first())] })
          : flag;
      });
    });
    return { result: clause, writes: () => (/Var$|^SetValue$/.test(call.name) ? this.binding(call, clause) : []) };
  }

  /** A flag that is read by its name. Its default is where the same name is defined. */
  private byName(call: Call): Value {
    const { engine } = this;
    return engine.graph.map(argument(engine, call, 0), (name) => {
      const [defined] = engine.aside(() => this.definitionsOf(name));
      return defined ?? this.setting('flag', call, name);
    });
  }

  private definitionsOf(name: Value): Value[] {
    const { engine } = this;
    const { origins, calls } = engine;
    if (!textOf(name)) return [];
    return engine.usages.spelling(textOf(name) ?? '').flatMap((lowered) => {
      const steps = lowered.calls.filter(
        ({ callee, args }) => args.length >= 3 && nameOf(callee) !== '' && FLAG_DEFINER.test(nameOf(callee)),
      );
      const defined = steps.flatMap((step) =>
        origins
          .framesOf(step.before.block.region)
          .flatMap((frame) =>
            calls
              .resolve(step, frame)
              .flatMap(({ run }) =>
                'region' in run
                  ? []
                  : [run.result(0), ...(run.writes?.() ?? []).map((write) => write.value(() => engine.graph.nil))],
              ),
          ),
      );
      const declared = lowered.composites.flatMap((literal) =>
        origins.framesOf(literal.point.block.region).flatMap((frame) => this.declared(literal, frame) ?? []),
      );
      return [...defined, ...declared].filter((flag) =>
        leavesOf(flag).some((leaf) => leaf.kind === 'source' && leaf.name === textOf(name)),
      );
    });
  }

  private configKey(call: Call): Outcome {
    const { graph } = this.engine;
    const input = (key: Value): Value =>
      this.definitionsOf(key)[0] ??
      graph.make({
        kind: 'input',
        role: 'config',
        root: 'config',
        ordinal: 0,
        path: [textOf(key) ?? '*'],
        type: UNKNOWN,
        via: graph.unknown('among', ...overridesOf(this.engine, { source: 'flag', name: textOf(key) ?? '*' })),
      });
    return yielding(
      this.engine,
      once(() => graph.map(argument(this.engine, call, 0), input)),
    );
  }
}
