// Whether a release reads a key, given the prefixes that its installations set.
import { settingOf } from '../chart/settings.js';
import { uniqueBy } from '../core/values.js';
import { presenceIn } from '../surface/presence.js';
import type { Presence, SurfaceDifference, SurfaceSymbol } from '../surface/types.js';
import type { Install, Move, Version } from './types.js';

type Prefix = NonNullable<SurfaceSymbol['prefix']>;

/** The answer for each key: present where any installation reads or writes it. */
export function keyReader({ surface, installs }: Version): (key: string) => Presence {
  const prefixes = uniqueBy(
    surface.symbols.flatMap(({ prefix }) => prefix ?? []),
    ({ setting }) => setting,
  );
  const variants = uniqueBy(
    installs.map((install) => prefixes.map((prefix) => ({ prefix, given: prefixIn(install, prefix) }))),
    (variant) => JSON.stringify(variant),
  );
  const under = (key: string, variant: (typeof variants)[number]): Presence => {
    for (const { prefix, given } of variant) {
      if (given === undefined || !key.startsWith(given)) continue;
      const moved = presenceIn(surface, 'key', prefix.default + key.slice(given.length));
      if (moved.status === 'present' && moved.symbol.prefix) return moved;
    }
    const found = presenceIn(surface, 'key', key);
    const unknown = variant.find(({ given }) => given === undefined)?.prefix.setting;
    if (found.status === 'absent' && unknown) return { status: 'unknown', why: `the value of ${unknown} is not known` };
    const setting = found.status === 'present' ? found.symbol.prefix?.setting : undefined;
    const hasMoved = variant.some(
      ({ prefix, given }) => prefix.setting === setting && given && given !== prefix.default,
    );
    return hasMoved ? { status: 'absent' } : found;
  };
  return (key) => {
    const answers = variants.map((variant) => under(key, variant));
    const best = (status: Presence['status']): Presence | undefined => answers.find((each) => each.status === status);
    return best('present') ?? best('unknown') ?? { status: 'absent' };
  };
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

/** Undefined where it cannot be told. */
function prefixIn({ containers: [controller] }: Install, prefix: Prefix): string | undefined {
  const [, kind, name = prefix.setting] = /^(flag|env):(.*)$/.exec(prefix.setting) ?? [];
  if (!controller) return undefined;
  const given = settingOf(controller, kind === 'env' ? 'env' : 'flag', name);
  return given === undefined ? prefix.default : 'value' in given ? given.value : undefined;
}
