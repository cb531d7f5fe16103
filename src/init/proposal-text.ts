// Proposals for the terminal, with enough to choose by without reading Go.
import { unique } from '../core/values.js';
import { count, listed, quoted } from '../core/words.js';
import { valueText } from '../decision/explore/conditions.js';
import { treeLines } from '../report/table.js';
import type { Proposal } from './draft.js';
import type { Examples } from './examples.js';
import { outcomeTexts } from './outcome-text.js';

const LONGEST_OUTCOME = 110;
const MOST_OTHER_INPUTS = 5;
const MOST_VALUES = 4;

export function proposalLines(proposals: readonly Proposal[]): string[] {
  if (proposals.length === 0) return [];
  return [
    '\nFunctions that decide with what your policies use, likeliest first. Those with a * are in the configuration:',
    ...proposals.flatMap(({ chosen, entry, at, comment, gives, keys, inputs, table, examples }) => [
      `\n  ${chosen ? '*' : ' '} ${entry}  ${at.file}:${at.line}`,
      ...[
        ...(comment ? [`"${comment}"`] : []),
        `It uses ${listed(keys, 3)}${gives ? `, and gives ${gives}` : ''}.`,
        ...(table ? treeLines(table, false, false) : examples ? exampleLines(examples, inputs) : inputLines(inputs)),
      ].map((line) => `      ${line}`),
    ]),
  ];
}

function exampleLines({ held, rows }: Examples, inputs: Proposal['inputs']): string[] {
  const context = Object.entries(held).map(([id, value]) => `${id} is ${valueText(value)}`);
  const varied = unique(rows.flatMap(({ sets }) => sets?.id ?? []));
  const isOne = varied.length === 1;
  const tests = rows.map(({ sets }) =>
    isOne ? valueText(sets?.value) : sets ? `${sets.id} ${valueText(sets.value)}` : 'none of these',
  );
  const width = Math.max(...tests.map(({ length }) => length));
  const outcomes = outcomeTexts(rows.map((row) => row.outcomes)).map((text) =>
    text.length > LONGEST_OUTCOME ? `${text.slice(0, LONGEST_OUTCOME)}…` : text,
  );
  const others = inputs.filter(({ id }) => !varied.includes(id) && !Object.hasOwn(held, id));
  const ordered = [...others.filter(({ isUsed }) => isUsed), ...byWeight(others.filter(({ isUsed }) => !isUsed))];
  return [
    `For example, ${context.length > 0 ? `where ${listed(context, 3)}, ` : ''}with nothing else set:`,
    ...(isOne ? [`${listed(varied)} is`] : []),
    ...tests.map((test, at) => `${at === tests.length - 1 ? '└' : '├'} ${test.padEnd(width)} → ${outcomes[at] ?? ''}`),
    ...(others.length > 0
      ? [
          `It also goes by ${listed(
            ordered.map(({ id }) => id),
            2,
          )}.`,
        ]
      : []),
  ];
}

/** Keys come before fields, and those before settings. */
function byWeight(inputs: Proposal['inputs']): Proposal['inputs'] {
  const weightOf = (id: string): number =>
    /^(?:annotation|label):[^*]/.test(id) ? 0 : /^field:\w+\.spec\./.test(id) ? 1 : 2;
  return inputs.toSorted((a, b) => weightOf(a.id) - weightOf(b.id));
}

/** The policies' own inputs, among some others. */
function inputLines(inputs: Proposal['inputs']): string[] {
  const others = byWeight(inputs.filter(({ isUsed }) => !isUsed));
  const own = inputs.filter(({ isUsed }) => isUsed);
  const picked = [...own.slice(0, MOST_OTHER_INPUTS), ...others.slice(0, MOST_OTHER_INPUTS)];
  const shown = inputs.filter((input) => picked.includes(input));
  const width = Math.max(...shown.map(({ id }) => id.length));
  return [
    'What your inputs do to its answer could not be worked out. It goes by these, with > before yours:',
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
