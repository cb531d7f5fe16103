// The flags, gates, variables and config-file settings of a render, held against a bump.
import { configuredFields, namesGiven, settingOf, type Setting } from '../chart/settings.js';
import { remembered, unique } from '../core/values.js';
import { quoted, wordsOf } from '../core/words.js';
import { fieldPath, presenceIn } from '../surface/presence.js';
import type { SurfaceSymbol } from '../surface/types.js';
import { isKey } from './ownership.js';
import { flagsOfOtherPrograms } from './programs.js';
import { replacementOf, type Remark } from './renames.js';
import type { Install, Move, Version } from './types.js';
import { named, placeInValues, placeOfPin, releaseName, upstreamOf, whereTheyDiffer } from './wording.js';

export interface Given {
  kind: 'flag' | 'gate';
  name: string;
}

/** A value that names a release, such as an image, changes with every bump. */
const RELEASE = /v?\d+\.\d+\.\d+[\w.-]*(?:@sha256:\w+)?|sha256:\w+/g;

const COMMON_VALUE = /^(?:true|false|\d{1,2})$/;

export function settingRemarks(move: Move): Remark[] {
  const { added, changed } = move.difference;
  return move.after.installs.flatMap((install, index) => {
    const old = move.before.installs[index] ?? install;
    return [
      ...droppedSwitches(move, install),
      ...lockedGates(move.after, install, [...added, ...changed.map(({ after }) => after)]),
      ...flagsOfOtherPrograms(move, install),
      ...droppedSettings(move, install),
      ...newDefaults(move, old, install),
    ];
  });
}

/** The flags and gates that an installation passes to the controller's containers. */
export function givenBy({ containers }: Install): Given[] {
  const names = containers.map(namesGiven);
  return (['flag', 'gate'] as const).flatMap((kind) =>
    unique(names.flatMap((each) => each[kind])).map((name) => ({ kind, name })),
  );
}

/** Whether most of the flags that a render passes were not found. The source then defines them in a way that is not known. */
export function missesFlags({ surface, installs }: Version): boolean {
  const flags = installs.flatMap(givenBy).filter(({ kind }) => kind === 'flag');
  const missed = flags.filter(({ name }) => presenceIn(surface, 'flag', name).status !== 'present');
  return missed.length > 1 && missed.length * 2 > flags.length;
}

function droppedSwitches(move: Move, install: Install): Remark[] {
  return givenBy(install).flatMap((given): Remark[] => {
    const was = presenceIn(move.before.surface, given.kind, given.name);
    const is = presenceIn(move.after.surface, given.kind, given.name);
    if (was.status !== 'present' || is.status === 'present') return [];
    const remark = deadSwitch(move, install, given, was.symbol);
    if (is.status === 'absent') return [remark];
    // A chart passes nothing of its own that its controller lacks.
    if (!placeInValues(install, given.name)) return [];
    const message = `${releaseName(move.after)} is no longer seen to have ${named(given)}, but ${is.why}. Check its release notes.`;
    return [{ ...remark, severity: 'warning', message, rename: undefined }];
  });
}

/** A flag or gate that `symbol` stood for before the move, and that the render still passes. */
export function deadSwitch(move: Move, install: Install, given: Given, symbol: SurfaceSymbol): Remark {
  const replacement = given.name === symbol.name ? replacementOf(move, symbol, given.name) : undefined;
  const remedy = replacement
    ? `Rename it to ${named(replacement)}.`
    : 'Remove it, and look in the release notes for what takes its place.';
  const place = placeInValues(install, given.name);
  return {
    code: 'setting-dropped',
    severity: 'error',
    message: `${releaseName(move.after)} no longer has ${named(given)}, and may refuse to start with it. ${remedy}`,
    ...(place ?? placeOfPin(install)),
    symbol: `${given.kind}:${given.name}`,
    upstream: upstreamOf(move.before, symbol),
    rename: place && replacement?.kind === given.kind ? { from: given.name, to: replacement.name } : undefined,
  };
}

/** A gate that has graduated is still known for some releases, and takes only its default. */
export function lockedGates(version: Version, install: Install, among = version.surface.symbols): Remark[] {
  const gates = among.filter(({ locked }) => locked);
  return gates.flatMap((gate): Remark[] => {
    const opposite = gate.default === 'true' ? 'false' : gate.default === 'false' && 'true';
    const given = install.containers.map((container) => settingOf(container, 'gate', gate.name));
    if (!given.some((each) => each && 'value' in each && each.value === opposite)) return [];
    return [
      {
        code: 'setting-dropped',
        severity: 'error',
        message: `${releaseName(version)} locks ${named(gate)} to ${gate.default ?? ''}, and may refuse to start with ${opposite}. Remove it, and check what that changes for you.`,
        ...(placeInValues(install, gate.name) ?? placeOfPin(install)),
        symbol: gate.id,
        upstream: upstreamOf(version, gate),
      },
    ];
  });
}

/** A variable or a setting that nothing reads does not stop a controller, so it only warns. */
function droppedSettings(move: Move, install: Install): Remark[] {
  const { removed, unsure } = move.difference;
  return [...removed.map((symbol) => ({ symbol, why: undefined })), ...unsure].flatMap(({ symbol, why }): Remark[] => {
    if ((symbol.kind !== 'env' && symbol.kind !== 'field') || !valueIn(install, symbol)) return [];
    const name = lastName(symbol);
    // A chart may have a value of the same name, beside the block that becomes the config file.
    const inConfig = install.written.filter(({ path }) => symbol.kind === 'field' && /config/i.test(path.join()));
    const place = placeInValues({ ...install, written: inConfig }, name) ?? placeInValues(install, name);
    // The same path may now belong to another Go type.
    const hasMoved = move.after.surface.symbols.some(
      (each) => each.kind === symbol.kind && named(each) === named(symbol),
    );
    if (!place || hasMoved) return [];
    const replacement = replacementOf(move, symbol, symbol.name);
    const remedy = replacement ? `Use ${named(replacement)}.` : 'Remove it, and check what it did for you.';
    const message =
      why === undefined
        ? `${releaseName(move.after)} no longer reads ${named(symbol)}. ${remedy}`
        : `${releaseName(move.after)} is no longer seen to read ${named(symbol)}, but ${why}. Check its release notes.`;
    const rename = replacement && symbol.kind === 'env' ? { from: name, to: replacement.name } : undefined;
    return [
      {
        code: 'setting-dropped',
        severity: 'warning',
        message,
        ...place,
        symbol: symbol.id,
        upstream: upstreamOf(move.before, symbol),
        rename,
      },
    ];
  });
}

/** What the controller gets where the repository says nothing: the chart's choice, or else the source's. */
function newDefaults({ before, after }: Move, old: Install, install: Install): Remark[] {
  const earlier = new Map(before.surface.symbols.map((symbol) => [symbol.id, symbol]));
  return after.surface.symbols.flatMap((symbol): Remark[] => {
    const was = earlier.get(symbol.id);
    const isNewGate = symbol.kind === 'gate' && presenceIn(before.surface, 'gate', symbol.name).status !== 'present';
    if (isKey(symbol) || (!was && !isNewGate)) return [];
    const now = effective(install, symbol);
    if (!now || isChosen(install, symbol)) return [];
    const unless = now.unless === undefined ? '' : `, unless ${now.unless} sets it`;
    const warning = (message: string): Remark[] => [
      {
        code: 'default-changed',
        severity: 'warning',
        message,
        ...placeOfPin(install),
        symbol: symbol.id,
        upstream: upstreamOf(after, symbol),
        isOfSource: !now.isRendered,
      },
    ];
    if (!was) {
      const news = `${releaseName(after)} has a new feature gate, ${symbol.name}, which is on${unless}.`;
      return now.value === 'true'
        ? warning(`${news} Check what it does${symbol.locked ? '' : ', or turn it off'}.`)
        : [];
    }
    const then = effective(old, was);
    if (
      then === undefined ||
      isAlike(then.value, now.value) ||
      isChosen(old, was) ||
      isOwedToValues(install, old, symbol, now) ||
      isOwedToValues(old, install, symbol, then)
    )
      return [];
    const [lost, gained] = whereTheyDiffer(then.value, now.value);
    const news = `${named(symbol)} is ${quoted(gained)} by ${now.isRendered ? 'the chart' : 'default'}, not ${quoted(lost)}${unless}`;
    // Setting it would undo the renames.
    const isPrefix = after.surface.symbols.some(({ prefix }) => prefix?.setting === symbol.id);
    const remedy = isPrefix
      ? 'Check the keys of objects that are not in this repository.'
      : symbol.locked
        ? 'It is locked, so check what that changes for you.'
        : 'Set it to keep the old value.';
    return warning(`In ${releaseName(after)}, ${news}. ${remedy}`);
  });
}

interface Effective {
  value: string;
  isRendered: boolean;
  /** What only the cluster knows, and may replace the value. */
  unless?: string;
}

function effective(install: Install, symbol: SurfaceSymbol): Effective | undefined {
  const given = valueIn(install, symbol);
  if (given && 'value' in given) return { value: given.value, isRendered: true };
  return symbol.default === undefined
    ? undefined
    : { value: symbol.default, isRendered: false, unless: given?.unknown };
}

function isChosen(install: Install, symbol: SurfaceSymbol): boolean {
  const isWritten = placeInValues(install, lastName(symbol)) !== undefined;
  return isWritten && (install.manifests === undefined || valueIn(install, symbol) !== undefined);
}

/** Whether a value that only `install` is given may be what the controller gets. Any switch is "true", so its name must fit too. */
function isOwedToValues(install: Install, other: Install, symbol: SurfaceSymbol, got: Effective): boolean {
  const words = new Set(wordsIn(lastName(symbol)).filter((word) => !/^(?:en|dis)abled?$/.test(word)));
  return (
    got.isRendered &&
    install.written.some(
      ({ path, text }) =>
        text !== '' &&
        got.value.includes(text) &&
        (!COMMON_VALUE.test(text) || wordsIn(path.join()).some((word) => words.has(word))) &&
        !other.written.some((each) => each.text === text && each.path.join() === path.join()),
    )
  );
}

function wordsIn(name: string): string[] {
  return wordsOf(name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
}

function isAlike(a: string, b: string): boolean {
  const plain = (text: string): string =>
    text
      .replace(RELEASE, '')
      .replace(/(?<=[hm])(?:0[ms])+$/, '')
      .toLowerCase();
  return plain(a) === plain(b);
}

function lastName({ kind, name }: SurfaceSymbol): string {
  return kind === 'field' ? name.slice(name.lastIndexOf('.') + 1) : name;
}

const fields = new WeakMap<Install, [path: string, text: string][]>();

/** What an installation tells the controller. Undefined where it says nothing. */
export function valueIn(install: Install, { kind, name }: Pick<SurfaceSymbol, 'kind' | 'name'>): Setting | undefined {
  if (kind === 'flag' || kind === 'gate' || kind === 'env') {
    return install.containers.map((container) => settingOf(container, kind, name)).find((each) => each !== undefined);
  }
  if (kind !== 'field') return undefined;
  const configured = remembered(fields, install, () => [...configuredFields(install.manifests ?? [])]);
  // Most decoders take a name in any case.
  const ending = `.${fieldPath(name)}`.toLowerCase();
  const values = unique(configured.flatMap(([path, text]) => (path.toLowerCase().endsWith(ending) ? text : [])));
  const [value] = values;
  return value === undefined ? undefined : values.length === 1 ? { value } : { unknown: 'several ConfigMaps' };
}
