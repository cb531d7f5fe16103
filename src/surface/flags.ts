import type { ValueType } from '../decision/terms.js';
import {
  exprsIn,
  fieldsOf,
  hasSettings,
  isFlag,
  leavesOf,
  looksLike,
  nameOf,
  pointee,
  textOf,
  type CallStep,
  type Frame,
  type Lowered,
  type Point,
  type Program,
  type Routine,
  type Value,
  type ValueOf,
} from '../go/index.js';
import { FLAG_CALLBACK, FLAG_DEFINER, KINGPIN_PACKAGE, SETTING_TAGS } from '../models/library.js';
import { siteOf, type Scan, type Sighting, type Task } from './scan.js';
import type { SurfaceSymbol } from './types.js';

type Found = Omit<Sighting, 'site'> & { openIn?: Routine };

const DEFINES_FLAGS =
  /\.(?:\w*VarP?F?|Flag|(?:Bool)?FuncP?|(?:String|Bool|U?[iI]nt|Float|Duration|IP|Count)\w*)\((?:[^()]|\([^()]*\))*,|\.\w+Flag\{/;
const ADDS_FLAGS = /\b(?:Add|Bind|Init|Install|Register)\w*Flag\w*\(/;
const ZEROS: Partial<Record<ValueType, string>> = { string: '', bool: 'false', int: '0', float: '0', duration: '0s' };

/** The flags that the source defines, by a call, a literal or a tag, and the variables that go with them. */
export function flagTasks(scan: Scan): Task[] {
  return [
    ...scan.code(DEFINES_FLAGS, /[fF]lag|kingpin/).map((lowered) => () => definedIn(scan, lowered)),
    () => tagged(scan),
  ];
}

/** The functions of other modules that are asked to add flags of their own. */
export function flagAddersIn(scan: Scan): string[] {
  const calls = scan.code(ADDS_FLAGS).flatMap((lowered) => lowered.calls);
  return calls.flatMap(({ callee }) => {
    const type = ADDS_FLAGS.test(`${nameOf(callee)}(`) ? pointee(scan.engine.typing.of(callee)) : undefined;
    return type && 'path' in type ? [`${type.path}.${nameOf(callee)}`] : [];
  });
}

/** A flag set that normalises names takes `--log_level` for `--log-level`. */
export function normalisedFlags({ files }: Program, symbols: readonly SurfaceSymbol[]): string[] {
  if (!files.some(({ text }) => text.includes('NormalizeFunc') || text.includes('NormalizationFunc'))) return [];
  return symbols.flatMap(({ kind, name }) => (kind === 'flag' ? [name.replaceAll('-', '_')] : []));
}

function definedIn(scan: Scan, { calls, composites }: Lowered): Sighting[] {
  const { domain } = scan.engine;
  const continued = new Set(calls.map(({ callee }) => callee.kind === 'select' && callOf(callee.base)));
  const definitions = calls.filter((call) => (isKingpin(scan, call) ? !continued.has(call) : mayDefine(call)));
  const literals = composites.filter((literal) => scan.engine.types.nameOf(literal.type()).endsWith('Flag'));
  return [
    ...definitions.flatMap((call) =>
      atEachCall(scan, call.before, call.at, (frame) =>
        settingsIn(scan, definedBy(scan, call, frame)).map((found) => withForms(scan, found, call, frame)),
      ),
    ),
    ...literals.flatMap((literal) =>
      atEachCall(scan, literal.point, literal.at, (frame) =>
        settingsIn(scan, [domain.bound(literal, frame) ?? []].flat()),
      ),
    ),
  ];
}

function atEachCall(scan: Scan, point: Point, offset: number, look: (frame: Frame) => Found[]): Sighting[] {
  return scan
    .atEachCall(point, ['flag'], (frame) => (scan.isReached(frame, point) ? look(frame) : []))
    .flatMap(({ found, chain }) => {
      const top = chain.at(-1)?.call;
      return found.map((each) => ({ ...each, site: siteOf(top?.before ?? point, top?.at ?? offset) }));
    });
}

function definedBy({ engine }: Scan, call: CallStep, frame: Frame): Value[] {
  const [name] = call.args;
  if (name && FLAG_CALLBACK.test(nameOf(call.callee)))
    return [engine.domain.settings.setting('flag', { site: engine.site(call, frame) }, engine.value(name, frame))];
  const { nil } = engine.graph;
  return engine.calls.resolve(call, frame).flatMap(({ run }) => {
    if ('region' in run) return [];
    return [run.result(0), ...(run.writes?.() ?? []).map((write) => write.value(() => nil))];
  });
}

function settingsIn(scan: Scan, values: readonly Value[]): Found[] {
  return values.flatMap(leavesOf).flatMap((leaf): Found[] => {
    if (leaf.kind !== 'source') return [];
    const { source, name, valueType } = leaf;
    if (source === 'flag' || source === 'env') {
      const initial = defaultOf(scan, leaf);
      const variables = leaf.args().filter((arg) => arg.kind === 'source' && arg.source === 'env');
      return [
        { kind: source, name, default: initial, negatable: valueType === 'bool' || undefined },
        ...settingsIn(scan, variables),
      ];
    }
    const spellings =
      name === 'name of a flag'
        ? leaf
            .args()
            .slice(0, 1)
            .flatMap((arg) => scan.speller.of(arg))
        : [];
    return spellings.map(({ text, openIn, unread }) => {
      if (unread) scan.missConstant(unread, ['flag']);
      return { kind: 'flag', name: text, openIn };
    });
  });
}

/** A zero among values that were not worked out is only what a variable holds before it is filled. */
function defaultOf({ engine }: Scan, setting: ValueOf<'source'>): string | undefined {
  const computed = setting.args().filter((arg) => arg.kind !== 'source' || arg.source !== 'env');
  const zero = setting.valueType && ZEROS[setting.valueType];
  if (computed.length === 0) return setting.default ?? zero;
  const isExplained = (leaf: Value): boolean =>
    leaf.kind === 'constant' || (!isFlag(leaf) && hasSettings(engine, leaf));
  const isSure = (arg: Value): boolean => arg.kind !== 'choice' || leavesOf(arg).every(isExplained);
  return setting.default !== zero || computed.every(isSure) ? setting.default : undefined;
}

/** The other ways to write a flag. */
function withForms(scan: Scan, found: Found, call: CallStep, frame: Frame): Found {
  if (found.kind !== 'flag') return { ...found, negatable: undefined };
  const [, , binds, short] = FLAG_DEFINER.exec(nameOf(call.callee)) ?? [];
  const isClause = isKingpin(scan, call);
  const letter = !isClause && short ? call.args[binds ? 2 : 1] : undefined;
  const shorthand = (letter && textOf(scan.engine.value(letter, frame))) || undefined;
  const initial = isFilledByScheme(scan, call) ? undefined : found.default;
  return { ...found, default: initial, shorthand, negatable: isClause ? found.negatable : undefined };
}

/** Generated code fills a component's config from its versioned twin, so what a field of it seems to hold is no default. */
function isFilledByScheme({ engine }: Scan, { args }: CallStep): boolean {
  const types = args
    .flatMap((arg) => (arg.kind === 'select' ? exprsIn(arg) : []))
    .map((expr) => pointee(engine.typing.of(expr)));
  return types.some((type) => type.kind === 'named' && looksLike('componentConfig', `${type.path}/`));
}

function mayDefine({ callee, args }: CallStep): boolean {
  const name = nameOf(callee);
  return name !== '' && args.length >= 3 && (FLAG_DEFINER.test(name) || FLAG_CALLBACK.test(name));
}

/** `app.Flag(name, help)`, or a call on what that gives. */
function isKingpin({ engine }: Scan, call: CallStep): boolean {
  const type = pointee(engine.typing.of(call.callee));
  const isClause = exprsIn(call.callee).some((expr) => nameOf(expr) === 'Flag');
  return isClause && 'path' in type && KINGPIN_PACKAGE.test(type.path);
}

function callOf(expr: CallStep['callee']): CallStep | undefined {
  return expr.kind === 'result' ? expr.call : undefined;
}

/** Fields that a library fills from the command line or the environment. */
function tagged(scan: Scan): Sighting[] {
  const { types, domain } = scan.engine;
  const tags = [...SETTING_TAGS.flag, ...SETTING_TAGS.env, ...SETTING_TAGS.default, 'arg', 'help', 'split_words'];
  return scan.types(new RegExp(`[\` ](?:${tags.join('|')}):"`)).flatMap((declaration) => {
    const type = types.declared(declaration);
    const site = { file: declaration.file, offset: declaration.syntax.start };
    const settings = scan.attempt(declaration, ['flag', 'env'], () =>
      settingsIn(
        scan,
        fieldsOf(types, type).flatMap(({ name }) => domain.tagged(type, name) ?? []),
      ),
    );
    return settings.map((found) => ({ ...found, negatable: undefined, site }));
  });
}
