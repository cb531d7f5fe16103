import picocolors from 'picocolors';
import { groupBy } from '../core/values.js';
import { count, listed, quoted } from '../core/words.js';
import type { Gap, Surface, SurfaceDifference, SurfaceSymbol } from '../surface/types.js';
import { alterations, place } from './derivation.js';
import { printable } from './text.js';

type Colours = ReturnType<typeof picocolors.createColors>;

const HEADINGS: Readonly<Record<string, string>> = {
  annotation: 'Annotations',
  label: 'Labels',
  flag: 'Flags',
  gate: 'Feature gates',
  env: 'Environment variables',
  field: 'Config-file settings',
};
const MOST_GAPS = 5;

/** A line for each symbol, by kind. */
export function surfaceText({ symbols, gaps }: Surface, colour: boolean): string {
  const paint = picocolors.createColors(colour);
  const byKind = groupBy(symbols, ({ kind }) => kind);
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const own = byKind.get(kind as SurfaceSymbol['kind']) ?? [];
    const lines = own.map((symbol) => `  ${symbolLine(symbol.name, symbol, paint)}`);
    return own.length > 0 ? [[paint.bold(`${heading} (${own.length})`), ...lines].join('\n')] : [];
  });
  return [...sections, ...gapText(gaps, paint)].join('\n\n');
}

export function surfaceDifferenceText(difference: SurfaceDifference, colour: boolean): string {
  const paint = picocolors.createColors(colour);
  const { added, removed, changed, renamed, unsure, gaps } = difference;
  const heirs = new Map(renamed.map(({ from, to }) => [from, to]));
  const lines = [
    ...removed.map(({ id }) => paint.red(printable(heirs.has(id) ? `- ${id} → ${heirs.get(id) ?? ''}` : `- ${id}`))),
    ...unsure.map(({ symbol, why }) => paint.yellow(printable(`? ${symbol.id}  not found, but ${why}`))),
    ...changed.map(({ before, after }) => paint.yellow(printable(`~ ${after.id}  ${changeText(before, after)}`))),
    ...added
      .filter(({ id }) => !renamed.some(({ to }) => to === id))
      .map((symbol) => symbolLine(`+ ${symbol.id}`, symbol, paint)),
  ];
  const quiet = 'No key, flag, gate, variable or config-file setting was found to change.';
  return [lines.length > 0 ? lines.join('\n') : quiet, ...gapText(gaps, paint)].join('\n\n');
}

function symbolLine(name: string, symbol: SurfaceSymbol, paint: Colours): string {
  const { objects = [], values, writtenOnly, module, at } = symbol;
  const kinds = objects.filter((kind) => kind !== 'Object');
  const facts = [
    writtenOnly && 'only written',
    kinds.length > 0 && `on ${kinds.join(', ')}`,
    symbol.default !== undefined && `default ${quoted(symbol.default)}`,
    symbol.locked && 'locked',
    values && `compared with ${values.map(quoted).join(', ')}`,
  ].filter(Boolean);
  const where = [module, at[0] && place(at[0])].filter(Boolean).join(' ');
  return `${printable([name, facts.join('; ')].filter(Boolean).join('  '))}  ${paint.dim(printable(where))}`;
}

function changeText(before: SurfaceSymbol, after: SurfaceSymbol): string {
  if (before.writtenOnly !== after.writtenOnly) return after.writtenOnly ? 'now only written' : 'now read';
  const lacking = (from: SurfaceSymbol, other: SurfaceSymbol): string[] =>
    (from.parsers ?? []).filter((parser) => !other.parsers?.includes(parser));
  const [gained, lost] = [lacking(after, before), lacking(before, after)];
  return [
    ...alterations(before, after),
    ...(before.locked === after.locked ? [] : [after.locked ? 'now locked' : 'no longer locked']),
    ...(gained.length > 0 ? [`now goes through ${listed(gained)}`] : []),
    ...(lost.length > 0 ? [`no longer goes through ${listed(lost)}`] : []),
  ].join('; ');
}

function gapText(gaps: readonly Gap[], paint: Colours): string[] {
  const lines = gaps.slice(0, MOST_GAPS).map(({ name, why }) => printable(`  ${name}: ${why}`));
  const rest = gaps.length > MOST_GAPS ? [`  and ${gaps.length - MOST_GAPS} more, which --format json lists`] : [];
  const heading = paint.yellow(`The surface is incomplete: ${count(gaps.length, 'part')} could not be read.`);
  return gaps.length > 0 ? [[heading, ...lines, ...rest].join('\n')] : [];
}
