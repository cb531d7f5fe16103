import { sameSet } from '../../core/order.js';
import { listed, quoted } from '../../core/words.js';
import { unseenText } from '../../derive/blind-spots.js';
import type { InputSymbol, SourceLine } from '../../derive/types.js';
import { isOfKeys } from '../../ledger/keys.js';
import type { Ledger, UnreviewedChange } from '../../ledger/schema.js';
import { liveSymbols } from '../../ledger/symbols.js';
import { describeDrifts, driftsOf } from '../../ledger/value-drift.js';
import { sourceLink } from '../../source/source.js';
import type { Comparison } from '../facts/compare.js';
import type { Change } from '../report.js';

type Located = Omit<Change, 'ledger' | 'decision'>;

/** The part of a comparison that only `accept` settles. */
export function toReview({ since, after, found }: Comparison): UnreviewedChange[] {
  if (!found) {
    const detail = `cannot be compared with ${since.ref}, whose accepted commit is gone from the source or no longer derives`;
    return [{ code: 'logic-changed', subject: after.entry, detail }];
  }
  const { added, removed, changed, logic, unseen = [] } = found.difference;
  // A new input shows in the code that reads it. It must wait even where no code does, as it may come with an old status.
  const unexplained = logic.length === 0 && !isOfKeys(after) ? added : [];
  const change = (code: UnreviewedChange['code'], subject: string, detail: string): UnreviewedChange => ({
    code,
    subject,
    detail,
  });
  return [
    ...removed.map(({ id }) => change('symbol-removed', id, `is no longer consulted, as it was at ${since.ref}`)),
    ...unseen.map(({ symbol, behind }) => change('symbol-changed', symbol.id, `is ${unseenText(behind)}`)),
    ...changed.map((pair) => change('symbol-changed', pair.after.id, describeChange(pair.before, pair.after))),
    ...logic.map((each) => change('logic-changed', each.function, `changed since ${since.ref}`)),
    ...unexplained.map(({ id }) => change('logic-changed', id, `became an input since ${since.ref}`)),
    ...(found.before.called && !after.called ? [change('entry-unused', after.entry, 'has lost all its callers')] : []),
  ];
}

/** A comparison as rows for a reviewer, each with its upstream line. */
export function changesIn({ since, after, found }: Comparison, source: string, commit: string): Located[] {
  if (!found) return [];
  const { added, removed, changed, logic, example } = found.difference;
  const { unseen = [], renamed = [], replaced = [], unfollowed } = found.difference;
  const left = unfollowed ? 'no longer seen' : 'gone';
  const link = (at: SourceLine | undefined, atCommit = commit): Change['upstream'] =>
    at && { ...at, url: sourceLink(source, atCommit, at.file, at.line) };
  const row = (kind: Change['kind'], { id, at }: InputSymbol, detail: string, atCommit = commit): Located => ({
    kind,
    subject: id,
    detail,
    upstream: link(at[0], atCommit),
  });
  const [was, is] = [found.before, after].map(({ entry, movedTo }) => movedTo ?? entry);
  const rows: Located[] = [
    ...removed.map((symbol) => {
      const replacedBy = replaced.find(({ before }) => before === symbol.id)?.after;
      const detail = `no longer consulted${replacedBy ? `; ${replacedBy} takes its place` : ''}`;
      return { ...row('removed', symbol, detail, since.commit), replacedBy };
    }),
    ...unseen.map(({ symbol, behind }) => row('changed', symbol, unseenText(behind), since.commit)),
    ...added.map((symbol) => row('added', symbol, describeSymbol(symbol))),
    ...changed.map((pair) => row('changed', pair.after, describeChange(pair.before, pair.after))),
    ...logic.map((each): Located => ({
      kind: 'logic',
      subject: each.function,
      detail: `${each.gone ? left : 'changed'} since ${since.ref}`,
      upstream: link(each.at, each.gone ? since.commit : commit),
      diff: each.diff,
      deciding: each.deciding,
    })),
    ...renamed.map((ids): Located => ({ kind: 'moved', subject: ids.before, detail: `now ${ids.after}` })),
    ...(was && is !== was
      ? [{ kind: 'moved' as const, subject: was, detail: `now ${is ?? ''}`, upstream: link(after.at) }]
      : []),
  ];
  return rows.map((each, index) => (index === 0 && example ? { ...each, example } : each));
}

export function valueChanges(ledger: Ledger): Omit<Change, 'ledger'>[] {
  return liveSymbols(ledger).flatMap(({ decision, id, symbol }) => {
    const { now, was } = describeDrifts(driftsOf(symbol));
    return now ? [{ decision, kind: 'value', subject: id, detail: `now ${now}, was ${was || 'nothing'}` }] : [];
  });
}

function allQuoted(values: readonly string[]): string {
  return listed(values.map(quoted)) || 'nothing';
}

function describeSymbol(symbol: InputSymbol): string {
  return [
    symbol.object && `on ${symbol.object}`,
    symbol.default !== undefined && `default ${quoted(symbol.default)}`,
    symbol.values?.length && `compared with ${allQuoted(symbol.values)}`,
    symbol.why,
  ]
    .filter(Boolean)
    .join('; ');
}

function describeChange(before: InputSymbol, after: InputSymbol): string {
  const [was = [], is = []] = [before.values, after.values];
  const shown = (text: string | undefined): string => (text === undefined ? 'unknown' : quoted(text));
  const parts = [
    before.default !== after.default && `has the default ${shown(after.default)} instead of ${shown(before.default)}`,
    before.object !== after.object && `is read from ${shown(after.object)} instead of ${shown(before.object)}`,
    !sameSet(was, is) && `is compared with ${allQuoted(is)} instead of ${allQuoted(was)}`,
  ];
  return parts.filter(Boolean).join(', and ') || 'is consulted differently';
}
