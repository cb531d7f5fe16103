// Whether a release reads a key, given the prefixes that its installations set.
import { settingOf, type Variable } from '../chart/settings.js';
import { covers, isKeyPattern } from '../core/key-patterns.js';
import { uniqueBy } from '../core/values.js';
import { presenceIn, splitKey, sweptDomain } from '../surface/presence.js';
import type { Presence, Surface, SurfaceDifference, SurfaceSymbol } from '../surface/types.js';
import { isKey } from './ownership.js';
import type { Install, Move, Version } from './types.js';

type Prefix = NonNullable<SurfaceSymbol['prefix']>;

/** `given` is undefined where it cannot be told. `variable` is one that may set it. */
interface Chosen {
  prefix: Prefix;
  given: string | undefined;
  variable?: Variable;
}

/** The answer for each key, or pattern of keys: present where any installation reads or writes it. */
export function keyReader({ surface, installs }: Version): (key: string) => Presence {
  const prefixes = uniqueBy(
    surface.symbols.flatMap(({ prefix }) => prefix ?? []),
    ({ setting }) => setting,
  );
  const variants = uniqueBy(
    installs.map((install) => prefixes.map((prefix) => prefixIn(install, prefix))),
    (variant) => JSON.stringify(variant),
  );
  const exactly = (key: string): Presence => {
    const answers = variants.map((variant) => presenceUnder(surface, variant, key));
    const best = (status: Presence['status']): Presence | undefined => answers.find((each) => each.status === status);
    return best('present') ?? best('unknown') ?? { status: 'absent' };
  };
  return (key) => (isKeyPattern(key) ? presenceOfPattern(surface, variants.flat(), key, exactly) : exactly(key));
}

function presenceUnder(surface: Surface, variant: readonly Chosen[], key: string): Presence {
  for (const { prefix, given } of variant) {
    if (given === undefined || !key.startsWith(given)) continue;
    const moved = presenceIn(surface, 'key', prefix.default + key.slice(given.length));
    if (moved.status === 'present' && moved.symbol.prefix) return moved;
  }
  const found = presenceIn(surface, 'key', key);
  const unknown = variant.find(({ given }) => given === undefined);
  if (found.status === 'absent' && unknown) return doubtOf(unknown);
  const own =
    found.status === 'present' && variant.find(({ prefix }) => prefix.setting === found.symbol.prefix?.setting);
  if (!own) return found;
  if (own.variable && own.variable.value !== own.prefix.default) return doubtOf(own);
  return own.given && own.given !== own.prefix.default ? { status: 'absent' } : found;
}

function doubtOf({ prefix: { setting }, variable }: Chosen): Presence {
  const why = variable ? `the variable ${variable.name} may set ${setting}` : `the value of ${setting} is not known`;
  return { status: 'unknown', why };
}

/** A pattern is read if any key that fits it is, and then stands in for the first of those. */
function presenceOfPattern(
  surface: Surface,
  chosen: readonly Chosen[],
  pattern: string,
  exactly: (key: string) => Presence,
): Presence {
  const { symbols, doubts = [] } = surface;
  const keys = [...symbols, ...doubts.map(({ symbol }) => symbol)].filter((each) => isKey(each) && !sweptDomain(each));
  const names = keys.flatMap((symbol) => [symbol.name, ...chosen.flatMap((each) => nameUnder(symbol, each) ?? [])]);
  const answers = names.filter((name) => covers({ name: pattern }, name)).map(exactly);
  const first = answers.find(isRead)?.symbol;
  if (!first) {
    const others = [exactly(pattern), ...strayKeys(surface, pattern).map(exactly).filter(isUnknown)];
    const family = keys.find(({ name }) => mayShareKey(name, pattern));
    return (
      answers.find(isUnknown) ??
      others.find(({ status }) => status !== 'absent') ??
      (family ? { status: 'unknown', why: `it may be among ${family.name}` } : { status: 'absent' })
    );
  }
  const { id, kind, at, module, prefix, readers } = first;
  return { status: 'present', symbol: { id, kind, name: pattern, at, module, prefix, readers } };
}

function isUnknown({ status }: Presence): boolean {
  return status === 'unknown';
}

/** The keys that fit a pattern, and that a read which the analysis missed could be of. */
function strayKeys({ strays }: Surface, pattern: string): string[] {
  const [domain, suffix] = splitKey(pattern);
  const hasSuffix = domain !== '' && suffix !== '*';
  return strays
    .flatMap((word) => (hasSuffix ? [word, `${domain}/${word.replace(/^\//, '')}`] : word))
    .filter((key) => covers({ name: pattern }, key));
}

/** Whether some key could be of a family that starts with a domain, and fit a pattern too. */
function mayShareKey(family: string, pattern: string): boolean {
  const [[start = '', ...rest], [from = '', ...more]] = [family.split('*'), pattern.split('*')];
  const [end, to = ''] = [rest.at(-1), more.at(-1)];
  if (end === undefined || !start.includes('/')) return false;
  return (start.startsWith(from) || from.startsWith(start)) && (end.endsWith(to) || to.endsWith(end));
}

function nameUnder({ name, prefix }: SurfaceSymbol, chosen: Chosen): string | undefined {
  const isMoved = chosen.given !== undefined && prefix?.setting === chosen.prefix.setting;
  return isMoved ? `${chosen.given ?? ''}${name.slice(prefix.default.length)}` : undefined;
}

/** For a key that the source has, and that the installations do not read because they set another prefix. */
export function movedByPrefix(version: Version, key: string): { setting: string; key: string } | undefined {
  const found = presenceIn(version.surface, 'key', key);
  const [install] = version.installs;
  const prefix = isRead(found) && found.symbol.prefix;
  if (!prefix || !install || keyReader(version)(key).status !== 'absent') return undefined;
  const moved = nameUnder({ ...found.symbol, name: key }, prefixIn(install, prefix));
  return moved === undefined ? undefined : { setting: prefix.setting, key: moved };
}

/** What the difference is unsure of is unknown in the newer release, whoever asks. */
export function moveOf(before: Version, after: Version, difference: SurfaceDifference): Move {
  return { before, after: { ...after, surface: { ...after.surface, doubts: difference.unsure } }, difference };
}

export function isRead(
  presence: Presence,
): presence is { status: 'present'; symbol: { writtenOnly?: undefined } & SurfaceSymbol } {
  return presence.status === 'present' && !presence.symbol.writtenOnly;
}

function prefixIn({ containers: [controller] }: Install, prefix: Prefix): Chosen {
  const [, kind, name = prefix.setting] = /^(flag|env):(.*)$/.exec(prefix.setting) ?? [];
  if (!controller) return { prefix, given: undefined };
  const setting = settingOf(controller, kind === 'env' ? 'env' : 'flag', name) ?? { value: prefix.default };
  return 'value' in setting
    ? { prefix, given: setting.value }
    : { prefix, given: undefined, variable: setting.variable };
}
