import { structuredPatch, type StructuredPatch } from 'diff';
import { areEquivalent } from '../decision/equivalence.js';
import { witnessOf } from '../decision/explore/witness.js';
import type { Settings } from '../decision/inputs.js';
import type { Analysis, SlicePart } from './analysis.js';
import { unfollowedIn, whatHides } from './blind-spots.js';
import { decidingLines } from './deciding-lines.js';
import { renamedSymbol, withRenames, type Renames } from './renames.js';
import type { Difference, InputSymbol, LogicChange } from './types.js';

type Pair = [before: SlicePart | undefined, after: SlicePart | undefined];

export function compare(original: Analysis, after: Analysis, renames: Renames, settings?: Settings): Difference {
  const renamed = original.decision.symbols
    .map((symbol) => ({ before: symbol.id, after: renamedSymbol(symbol, renames).id }))
    .filter((ids) => ids.before !== ids.after && after.decision.symbols.some(({ id }) => id === ids.after));
  const unfollowed = unfollowedIn(after);
  const before = withRenames(original, renames, after);
  const difference = changesBetween(before, after);
  const example = isChanged(difference) && witnessOf([before.logic], [after.logic], settings);
  return {
    ...difference,
    ...(example && { example }),
    ...(renamed.length > 0 && { renamed }),
    ...(unfollowed.length > 0 && { unfollowed }),
  };
}

function changesBetween(before: Analysis, after: Analysis): Difference {
  const [older, newer] = [before.decision, after.decision];
  const counterpart = (symbol: InputSymbol, among: InputSymbol[]): InputSymbol | undefined =>
    among.find(({ id }) => id === symbol.id);
  const changed = newer.symbols.flatMap((symbol) => {
    const was = counterpart(symbol, older.symbols);
    return was && facts(was) !== facts(symbol) ? [{ before: was, after: symbol }] : [];
  });
  const added = newer.symbols.filter((symbol) => !counterpart(symbol, older.symbols));
  const missing = older.symbols
    .filter((symbol) => !counterpart(symbol, newer.symbols))
    .map((symbol) => ({ symbol, behind: whatHides(symbol, before, after) }));
  const removed = missing.filter(({ behind }) => behind.length === 0).map(({ symbol }) => symbol);
  const unseen = missing.filter(({ behind }) => behind.length > 0);
  const [from, to] = [older.movedTo ?? older.entry, newer.movedTo ?? newer.entry];
  return {
    entry: newer.entry,
    ...((newer.movedTo ?? older.movedTo) !== undefined && { movedTo: to }),
    ...(older.movedTo !== undefined && { movedFrom: from }),
    added,
    removed,
    ...(unseen.length > 0 && { unseen }),
    changed,
    logic: decideAlike(before, after)
      ? []
      : logicChanges(before, after, added.length + missing.length + changed.length > 0),
  };
}

export function isChanged({ added, removed, unseen = [], changed, logic }: Difference): boolean {
  return added.length + removed.length + unseen.length + changed.length + logic.length > 0;
}

function decideAlike(before: Analysis, after: Analysis): boolean {
  const [older, newer] = [
    [before.logic, ...before.otherOrders],
    [after.logic, ...after.otherOrders],
  ];
  return (
    older.length === newer.length && older.every((logic, order) => newer[order] && areEquivalent(logic, newer[order]))
  );
}

function facts(symbol: InputSymbol): string {
  return JSON.stringify([symbol.default, symbol.values]);
}

/** Lays a difference at the functions whose deciding code changed, or failing that at any that changed. */
function logicChanges(before: Analysis, after: Analysis, isExplained: boolean): LogicChange[] {
  const pairs = paired(before.parts, after.parts);
  const edited = pairs.filter(([was, is]) => was?.wholeDigest !== is?.wholeDigest);
  const deciding = edited.filter(([was, is]) => was?.usedDigest !== is?.usedDigest);
  const isLaid = deciding.some(([was, is]) => (was && is) ?? (was ?? is)?.wiring !== undefined);
  const blamed = isExplained || isLaid ? deciding : edited;
  // A constant that merely comes or goes shows in the function that uses it.
  const candidates = blamed.filter(([was, is]) => (was && is) ?? (was ?? is)?.text.startsWith('func'));
  const telling = candidates.filter((pair) => !onlyCarries(pair));
  if (telling.length > 0 || isExplained) return telling.flatMap(describe);
  const rewired = candidates.filter(([was, is]) => was && is);
  if (candidates.length > 0) return (rewired.length > 0 ? rewired : candidates).flatMap(describe);
  const { entry, movedTo = entry, at } = after.decision;
  return [
    {
      function: movedTo,
      at,
      diff:
        before.isPartial || after.isPartial
          ? 'It is too large to follow in full, so any change to the source may change it.'
          : 'Its text is the same, but a type or a constant of another module that it uses is not.',
    },
  ];
}

/** Wiring with no new logic of its own is shown only where nothing else explains a change. */
function onlyCarries([was, is]: Pair): boolean {
  return (is ?? was)?.wiring !== undefined && (!was || !is || was.wiring === is.wiring);
}

/** Matches parts by place, then by name alone, then by what they do. */
function paired(before: readonly SlicePart[], after: readonly SlicePart[]): Pair[] {
  const left = new Set(before);
  const matches = new Map<SlicePart, SlicePart>();
  const keys: ((part: SlicePart) => string)[] = [
    ({ directory, name }) => `${directory}:${name}`,
    ({ name }) => name,
    ({ name }) => name.replace(/.*\./, '').toLowerCase(),
    ({ usedDigest }) => usedDigest,
  ];
  for (const key of keys) {
    for (const part of after.filter((each) => !matches.has(each))) {
      const match = [...left].find((each) => key(each) === key(part));
      if (match && left.delete(match)) matches.set(part, match);
    }
  }
  return [...after.map((part): Pair => [matches.get(part), part]), ...[...left].map((part): Pair => [part, undefined])];
}

function describe([was, is]: Pair): LogicChange[] {
  const part = is ?? was;
  if (!part) return [];
  const [older = '', newer = ''] = [was, is].map((side) => (side ? `${side.text}\n` : ''));
  const patch = (comparator?: typeof isRealigned): StructuredPatch =>
    structuredPatch('', '', older, newer, undefined, undefined, { context: 3, ...(comparator && { comparator }) });
  const tidy = patch(isRealigned);
  const { hunks } = tidy.hunks.length > 0 ? tidy : patch();
  const range = (side: SlicePart | undefined, start: number, lines: number): string =>
    `${side ? side.at.line + start - 1 : 0},${lines}`;
  const diff = hunks.flatMap((hunk) => [
    `@@ -${range(was, hunk.oldStart, hunk.oldLines)} +${range(is, hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  const deciding = decidingLines(hunks, was, is);
  return [
    {
      function: `${part.directory}:${part.name}`,
      at: part.at,
      ...(!is && { gone: true }),
      diff: diff.join('\n'),
      ...(deciding.length > 0 && { deciding }),
    },
  ];
}

/** gofmt realigns a whole block when one longer name joins it. */
function isRealigned(before: string, after: string): boolean {
  return before.replace(/\s+/g, ' ') === after.replace(/\s+/g, ' ');
}
