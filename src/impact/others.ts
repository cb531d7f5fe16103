import type { Finding, Upstream } from '../core/finding.js';
import { quoted } from '../core/words.js';
import type { SurfaceSymbol } from '../surface/types.js';
import type { Move, Version } from './types.js';
import { upstreamOf } from './wording.js';

/** A change to the controller that no finding is about. */
export interface OtherChange {
  kind: 'added' | 'removed' | 'changed' | 'unsure';
  id: string;
  detail?: string;
  upstream?: Upstream;
}

export function otherChanges({ before, after, difference }: Move, findings: readonly Finding[]): OtherChange[] {
  const change = (
    kind: OtherChange['kind'],
    version: Version,
    symbol: SurfaceSymbol,
    detail?: string,
  ): OtherChange => ({
    kind,
    id: symbol.id,
    detail,
    upstream: upstreamOf(version, symbol),
  });
  const successors = new Map(difference.renamed.map(({ from, to }) => [from, `now ${to}`]));
  const reported = new Set(findings.map(({ symbol }) => symbol));
  const takingOver = new Set(difference.renamed.map(({ to }) => to));
  return [
    ...difference.removed.map((symbol) => change('removed', before, symbol, successors.get(symbol.id))),
    ...difference.unsure.map(({ symbol, why }) => change('unsure', before, symbol, why)),
    ...difference.changed.map((each) => change('changed', after, each.after, defaults(each.before, each.after))),
    ...difference.added.filter(({ id }) => !takingOver.has(id)).map((symbol) => change('added', after, symbol)),
  ].filter(({ id }) => !reported.has(id));
}

function defaults({ default: was }: SurfaceSymbol, { default: is }: SurfaceSymbol): string | undefined {
  return was === undefined || is === undefined || was === is ? undefined : `default ${quoted(was)} → ${quoted(is)}`;
}
