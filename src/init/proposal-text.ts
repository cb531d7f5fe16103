// Proposals for the terminal, with enough to choose by without reading Go.
import { count, listed, quoted } from '../core/words.js';
import type { Table } from '../decision/explore/table.js';
import { treeLines } from '../report/table.js';
import type { Proposal } from './draft.js';

const MOST_TABLE_LINES = 12;
const MOST_OTHER_INPUTS = 5;
const MOST_VALUES = 4;

export function proposalLines(proposals: readonly Proposal[]): string[] {
  if (proposals.length === 0) return [];
  return [
    '\nFunctions that decide with what your policies use, likeliest first. Those with a * are in the configuration:',
    ...proposals.flatMap(({ chosen, entry, at, comment, gives, keys, inputs, table }) => [
      `\n  ${chosen ? '*' : ' '} ${entry}  ${at.file}:${at.line}`,
      ...[
        ...(comment ? [`"${comment}"`] : []),
        `It uses ${listed(keys, 3)}${gives ? `, and gives ${gives}` : ''}.`,
        ...(table ? tableLines(table) : inputLines(inputs)),
      ].map((line) => `      ${line}`),
    ]),
  ];
}

function tableLines(table: Table): string[] {
  const lines = treeLines(table, false, false);
  const isNarrowed = Object.entries(table.held).some(([id, value]) => isOnObject(id) && value === null);
  return [
    ...(isNarrowed ? ['With nothing else set:'] : []),
    ...lines.slice(0, MOST_TABLE_LINES),
    ...(lines.length > MOST_TABLE_LINES ? ['… `pinledger table` prints the rest.'] : []),
  ];
}

/** The policies' own inputs, among some others. Keys come before fields, and those before settings. */
function inputLines(inputs: Proposal['inputs']): string[] {
  const weightOf = (id: string): number =>
    /^(?:annotation|label):/.test(id) ? 0 : /^field:\w+\.spec\./.test(id) ? 1 : 2;
  const others = inputs.filter(({ isUsed }) => !isUsed).toSorted((a, b) => weightOf(a.id) - weightOf(b.id));
  const own = inputs.filter(({ isUsed }) => isUsed);
  const picked = [...own.slice(0, MOST_OTHER_INPUTS), ...others.slice(0, MOST_OTHER_INPUTS)];
  const shown = inputs.filter((input) => picked.includes(input));
  const width = Math.max(...shown.map(({ id }) => id.length));
  return [
    'Its answers fit no small table. It goes by these inputs, with > before yours:',
    ...shown.map(({ id, isUsed, values = [], default: fallback }) => {
      const facts = [
        values.length > 0 && `tells apart ${listed(values.map(quoted), MOST_VALUES)}`,
        fallback !== undefined && `default ${quoted(fallback)}`,
      ];
      return `${isUsed ? '>' : ' '} ${id.padEnd(width)}  ${facts.filter(Boolean).join('; ')}`.trimEnd();
    }),
    ...(inputs.length > shown.length ? [`  and ${count(inputs.length - shown.length, 'more input')}`] : []),
  ];
}

function isOnObject(id: string): boolean {
  return /^(?:annotation|label|field):/.test(id);
}
