// Names that a repository uses, and that one release of a controller does not have.
import { distance } from 'fastest-levenshtein';
import type { Place } from '../core/finding.js';
import { groupBy } from '../core/values.js';
import { closest } from '../core/words.js';
import { presenceIn } from '../surface/presence.js';
import type { Presence, SurfaceSymbol } from '../surface/types.js';
import { givenBy } from './given.js';
import type { KeyUse } from './holdings.js';
import { deadKey, underOtherPrefix } from './keys.js';
import { isKey, owns } from './ownership.js';
import { isRead, keyReader } from './reading.js';
import type { Remark } from './renames.js';
import { deadSwitch } from './settings.js';
import type { Move, Version } from './types.js';
import { named, placeInValues, releaseName, upstreamOf } from './wording.js';

export interface Stranger {
  kind: 'annotation' | 'flag' | 'gate';
  name: string;
  /** Where the repository writes it for the controller to read. */
  places: Place[];
  /** What to say where the repository's own settings are the cause, so that no other release need be read. */
  ownDoing?: Remark[];
  /** What another release has under the name. */
  symbolIn(version: Version): SurfaceSymbol | undefined;
  /** What to say once the older side of `move` is seen to have had it. */
  dead(move: Move, symbol: SurfaceSymbol, staysBehind: boolean): Remark[];
}

const MOST_EDITS = 2;

export function strangeKeys(version: Version, uses: readonly KeyUse[]): Stranger[] {
  const reader = keyReader(version);
  const written = uses.filter(({ renderedBy }) => renderedBy !== version.chart);
  return [...groupBy(written, ({ key }) => key)]
    .filter(([key]) => owns(version, key) && reader(key).status !== 'present')
    .map(([name, ofKey]) => ({
      kind: 'annotation',
      name,
      places: ofKey
        .filter(({ value, renderedBy }) => value !== undefined && !renderedBy)
        .map(({ file, line }) => ({ file, line })),
      ownDoing: ownDoing(version, name, ofKey),
      symbolIn(other) {
        const found = keyReader(other)(name);
        return isRead(found) ? found.symbol : undefined;
      },
      dead: (move, symbol, staysBehind) =>
        ofKey.map((use) => ({
          ...deadKey(move, use, symbol, staysBehind),
          file: use.file,
          line: use.line,
          symbol: `${symbol.kind}:${name}`,
          upstream: upstreamOf(move.before, symbol),
        })),
    }));
}

function ownDoing(version: Version, key: string, uses: readonly KeyUse[]): Remark[] | undefined {
  const verdict = underOtherPrefix(version, key);
  return verdict && uses.map(({ file, line }) => ({ ...verdict, file, line, symbol: `annotation:${key}` }));
}

/** Only those that the values spell: a chart passes nothing of its own that its controller lacks. */
export function strangeSwitches({ surface, installs }: Version): Stranger[] {
  return installs.flatMap((install) =>
    givenBy(install).flatMap((given): Stranger[] => {
      const place = placeInValues(install, given.name);
      const presence = presenceIn(surface, given.kind, given.name);
      if (!place || presence.status === 'present') return [];
      const symbolIn = (other: Version): SurfaceSymbol | undefined => {
        const found = presenceIn(other.surface, given.kind, given.name);
        return found.status === 'present' ? found.symbol : undefined;
      };
      return [
        {
          ...given,
          places: [place],
          symbolIn,
          dead: (move, symbol) => [deadSwitch(move, install, given, symbol)],
        },
      ];
    }),
  );
}

function doubtOf(presence: Presence): string | undefined {
  return presence.status === 'unknown' ? presence.why : undefined;
}

/** For a name that `symbol` stood for on the older side of `move`. `when` says which release dropped it. */
export function droppedRemarks(
  move: Move,
  stranger: Stranger,
  symbol: SurfaceSymbol,
  when: string,
  staysBehind: boolean,
): Remark[] {
  const remarks = stranger.dead(move, symbol, staysBehind);
  const { kind, name } = stranger;
  const doubt = doubtOf(
    kind === 'annotation' ? keyReader(move.after)(name) : presenceIn(move.after.surface, kind, name),
  );
  if (doubt === undefined)
    return remarks.map((remark) => ({ ...remark, message: `${remark.message} It was dropped ${when}.` }));
  const message =
    `${move.before.ref} had ${named(stranger)}, and ${releaseName(move.after)} is not seen to, but ${doubt}. ` +
    'Check its release notes.';
  return remarks.map((remark) => ({ ...remark, severity: 'warning', message, rename: undefined }));
}

/** For a name that no release was seen to have: a warning where it looks like a typo, and otherwise a notice. */
export function unknownRemarks(version: Version, { kind, name, places }: Stranger): Remark[] {
  const kin = version.surface.symbols.filter((symbol) =>
    kind === 'annotation' ? isKey(symbol) : symbol.kind === kind,
  );
  const meant = nearest(
    name,
    kin.filter(({ writtenOnly }) => !writtenOnly),
  );
  const remedy = meant ? `Did you mean ${named(meant)}?` : 'It may belong to a library or to another program.';
  return places.map((place) => ({
    code: 'unknown-name',
    severity: meant ? 'warning' : 'notice',
    message: `${releaseName(version)} is not seen to read ${named({ kind, name })}. ${remedy}`,
    ...place,
    symbol: `${meant?.kind ?? kind}:${name}`,
    upstream: meant && upstreamOf(version, meant),
  }));
}

/** A long prefix in common makes any two names look alike, so the edits that are allowed do not grow with the length. */
function nearest(name: string, symbols: readonly SurfaceSymbol[]): SurfaceSymbol | undefined {
  const meant = closest(
    name,
    symbols.map((symbol) => symbol.name),
  );
  const isNear =
    meant !== undefined && distance(name.toLowerCase(), meant.toLowerCase()) <= Math.min(MOST_EDITS, name.length / 3);
  return isNear ? symbols.find((symbol) => symbol.name === meant) : undefined;
}
