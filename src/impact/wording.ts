import type { Finding, Place } from '../core/finding.js';
import { sourceLink } from '../source/link.js';
import { fieldPath } from '../surface/presence.js';
import type { SurfaceSymbol } from '../surface/types.js';
import type { Install, Version } from './types.js';

const KINDS: Partial<Record<SurfaceSymbol['kind'], string>> = {
  gate: 'the feature gate',
  env: 'the variable',
  field: 'the setting',
};

const LONGEST_VALUE = 80;

export function releaseName({ chart, ref }: Pick<Version, 'chart' | 'ref'>): string {
  return `${chart} ${ref}`;
}

/** "--log-format" or "the feature gate Retry". */
export function named({ kind, name }: Pick<SurfaceSymbol, 'kind' | 'name'>): string {
  if (kind === 'flag') return `--${name}`;
  return [KINDS[kind], kind === 'field' ? fieldPath(name) : name].filter(Boolean).join(' ');
}

/** Two long lists, such as those of ciphers, without the items that both start and end with. */
export function whereTheyDiffer(a: string, b: string): [string, string] {
  if (Math.max(a.length, b.length) <= LONGEST_VALUE) return [a, b];
  const [first = [], second = []] = [a, b].map((text) => text.split(/(?<=[\s,:;])/));
  const shared = (x: string[], y: string[]): number =>
    [...x, undefined].findIndex((item, at) => !item || item !== y[at]);
  // One item is kept on each side, so that neither text is empty.
  const start = Math.max(0, shared(first, second) - 1);
  const end = Math.max(0, shared(first.slice(start + 1).reverse(), second.slice(start + 1).reverse()) - 1);
  const cut = (items: string[]): string =>
    `${start > 0 ? '…' : ''}${items.slice(start, items.length - end).join('')}${end > 0 ? '…' : ''}`;
  return [cut(first), cut(second)];
}

/** Where a release has a symbol. A line of another module has no link. */
export function upstreamOf(
  { source, commit }: Version,
  symbol: Pick<SurfaceSymbol, 'at' | 'module'>,
): Finding['upstream'] {
  const [at] = symbol.at;
  if (!at) return undefined;
  if (symbol.module !== undefined) return { file: `${symbol.module}/${at.file}`, line: at.line };
  return { file: at.file, line: at.line, url: sourceLink(source, commit, at.file, at.line) };
}

export function placeOfPin({ pin: { file, line } }: Install): Place {
  return { file, line };
}

/** Where the values spell a setting: in a text, or as a key in any of the usual cases. */
export function placeInValues({ written }: Install, name: string): Place | undefined {
  const squashed = (text: string | number): string => String(text).replace(/[-_]/g, '').toLowerCase();
  const found =
    written.find(({ text }) => text.split(/[^\w.-]+/).some((word) => word.replace(/^-+/, '') === name)) ??
    written.find(({ path }) => path.some((step) => squashed(step) === squashed(name)));
  return found?.place;
}
