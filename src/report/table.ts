// A decision table for the terminal, and the wording that its other formats share.
import { dump } from 'js-yaml';
import picocolors from 'picocolors';
import { groupBy, isRecord } from '../core/values.js';
import { count, listed } from '../core/words.js';
import { either, outcomeText, valuesText, valueText, type Condition } from '../decision/explore/conditions.js';
import type { Row, Table } from '../decision/explore/table.js';
import type { Subject } from '../gate/subject.js';
import { subjectTitle } from './evaluation.js';
import { printable } from './text.js';

export type TitledTable = Subject['about'] & Table;

/** The rows that share their first conditions, parted by the next. */
export type Branches = { row: Row } | { input: string; branches: { label: string; below: Branches }[] };

const WIDEST_ALIGNED = 60;

export function branchesOf(rows: readonly [Row, ...Row[]], depth = 0): Branches {
  const input = rows[0].when[depth]?.input;
  if (input === undefined) return { row: rows[0] };
  const groups = [...groupBy(rows, ({ when }) => JSON.stringify(when[depth])).values()];
  const conditions = groups.flatMap(([{ when }]) => when[depth] ?? []);
  const branches = groups.map((group, index) => ({
    label: labelOf(conditions.slice(0, index + 1)),
    below: branchesOf(group, depth + 1),
  }));
  return { input, branches };
}

/** For the last of some branches. It repeats no values that stand above it. */
function labelOf(conditions: readonly Condition[]): string {
  const last = conditions.at(-1);
  if (!last || 'oneOf' in last || last.noneOf.length < 2) return last ? valuesText(last) : '';
  const above = conditions.flatMap((each) => ('oneOf' in each ? each.oneOf : []));
  const below = last.noneOf.filter((value) => !above.includes(value));
  if (below.length === 0) return 'anything else';
  return below.length === 1 && below[0] === null ? 'any other value' : valuesText(last);
}

export function outcomesText({ outcomes }: Row): string {
  return either(outcomes.map(outcomeText)) || '(not explored)';
}

/** What the example sets, by short names. The conditions beside it have the long ones. */
export function exampleText({ sets }: Row): string {
  const short = (id: string): string =>
    /^(annotation|label):/.test(id) ? id.replace(/^.*[:/]/, '') : id.replace(/field:[^.]*\./, '');
  return `{${Object.entries(sets)
    .map(([id, value]) => `${short(id)}: ${JSON.stringify(value)}`)
    .join(', ')}}`;
}

/** What the rows hold under, and where they stop. */
export function notesOf({ held, sampled, unknown, isCapped, cases, omitted }: Table): string[] {
  const narrow = 'Hold some inputs with --given.';
  const settings = Object.entries(held).map(([id, value]) => `${id} is ${valueText(value)}`);
  return [
    ...(settings.length > 0 ? [`Taking that ${listed(settings, Infinity)}.`] : []),
    ...Object.entries(sampled).map(
      ([id, values]) => `Only some values of ${id} were tried: ${listed(values.map(valueText))}.`,
    ),
    ...(unknown.length > 0 ? [`Unknown because of ${listed(unknown, 4)}.`] : []),
    ...(isCapped ? [`The search stopped at its cap, after ${count(cases, 'case')}. ${narrow}`] : []),
    ...(omitted > 0 ? [`${count(omitted, 'more row is', 'more rows are')} past the cap on rows. ${narrow}`] : []),
  ];
}

export function tableText(table: TitledTable, colour: boolean): string {
  const { bold, dim } = picocolors.createColors(colour);
  const title = `${bold(printable(subjectTitle(table)))}  ${dim(printable(`${table.kind}, ${count(table.rows.length, 'row')}`))}`;
  return [title, treeLines(table, colour).join('\n'), printable(notesOf(table).join('\n'))]
    .filter(Boolean)
    .join('\n\n');
}

export function treeLines(table: Table, colour: boolean, withExamples = true): string[] {
  const { bold, dim } = picocolors.createColors(colour);
  const [first, ...others] = table.rows;
  const lines: { test: string; row?: Row }[] = [];
  const draw = (node: Branches, head: string, indent: string): void => {
    if ('row' in node) {
      lines.push({ test: head || 'always', row: node.row });
      return;
    }
    lines.push({ test: head ? `${head}, and ${node.input} is` : `${node.input} is` });
    node.branches.forEach(({ label, below }, index) => {
      const isLast = index === node.branches.length - 1;
      draw(below, `${indent}${isLast ? '└' : '├'} ${label}`, `${indent}${isLast ? ' ' : '│'} `);
    });
  };
  if (first) draw(branchesOf([first, ...others]), '', '');
  const widest = (texts: string[]): number =>
    Math.max(0, ...texts.map(({ length }) => length).filter((each) => each <= WIDEST_ALIGNED));
  const testWidth = widest(lines.filter(({ row }) => row).map(({ test }) => test));
  const outcomeWidth = widest(table.rows.map(outcomesText));
  return lines.map(({ test, row }) => {
    if (!row) return printable(test);
    const outcome = bold(printable(outcomesText(row).padEnd(outcomeWidth)));
    const example = withExamples ? dim(printable(`e.g. ${exampleText(row)}`)) : '';
    return `${printable(test.padEnd(testWidth))} → ${outcome}  ${example}`.trimEnd();
  });
}

/** Each has a name of its own, so that they can be applied together, unless its name is what makes it an example. */
export function examplesYaml(tables: readonly TitledTable[]): string {
  const rows = tables.flatMap((table) =>
    table.rows.map((row) => ({ row, isNamed: table.inputs.some((id) => id.endsWith('.metadata.name')) })),
  );
  const documents = rows.map(({ row, isNamed }, index) => {
    const { metadata } = row.example;
    const object =
      isNamed || !isRecord(metadata)
        ? row.example
        : { ...row.example, metadata: { ...metadata, name: `example-${index + 1}` } };
    return `# ${printable(outcomesText(row))}\n${dump(object, { noRefs: true, lineWidth: -1 }).trimEnd()}`;
  });
  return documents.join('\n---\n');
}
