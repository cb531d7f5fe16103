// The settings that a repository leaves alone, and that a bump gives another value.
import { unique } from '../core/values.js';
import { quoted, wordsOf } from '../core/words.js';
import { presenceIn } from '../surface/presence.js';
import type { SurfaceSymbol } from '../surface/types.js';
import { lastName, valueIn } from './given.js';
import { isKey } from './ownership.js';
import type { Remark } from './renames.js';
import type { Install, Move } from './types.js';
import { named, placeInValues, placeOfPin, releaseName, upstreamOf, whereTheyDiffer } from './wording.js';

/** A value that names a release, such as an image, changes with every bump. An address has a fourth number. */
const RELEASE = /v?(?<![\d.])\d+\.\d+\.\d+(?!\.?\d)[\w.-]*(?:@sha256:\w+)?|sha256:\w+/g;

const COMMON_VALUE = /^(?:true|false|\d{1,2})$/;

/** What the controller gets where the repository says nothing: the chart's choice, or else the source's. */
export function newDefaults({ before, after }: Move, older: Install, newer: Install): Remark[] {
  const earlier = new Map(before.surface.symbols.map((symbol) => [symbol.id, symbol]));
  return after.surface.symbols.flatMap((symbol): Remark[] => {
    const was = earlier.get(symbol.id);
    const isNewGate = symbol.kind === 'gate' && presenceIn(before.surface, 'gate', symbol.name).status !== 'present';
    if (isKey(symbol) || (!was && !isNewGate)) return [];
    // Programs with a table of gates each are told apart, and the first is the controller.
    const isPerProgram = symbol.kind === 'gate' && unique(symbol.at.map(({ file }) => file)).length > 1;
    const narrowed = (each: Install): Install =>
      isPerProgram ? { ...each, containers: each.containers.slice(0, 1) } : each;
    const [old, install] = [narrowed(older), narrowed(newer)];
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
