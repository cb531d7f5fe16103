import picocolors from 'picocolors';
import { groupBy, isRecord } from '../core/values.js';
import { count, listed } from '../core/words.js';
import { conditionText, either, outcomeText, valueText } from '../decision/explore/conditions.js';
import type { Subject } from '../gate/subject.js';
import type { Evaluation, Result } from '../gate/use-cases/evaluate.js';
import { printable } from './text.js';

const MOST_CASES = 8;

export function subjectTitle({ entry, name, ref, environments }: Subject['about']): string {
  return name === undefined ? entry : `${name} at ${ref ?? ''}, in ${listed(environments ?? [])}`;
}

/** Objects that have the same answer for the same reasons are listed together, above those reasons. */
export function evaluationText(evaluation: Evaluation, colour: boolean): string {
  const { bold, dim } = picocolors.createColors(colour);
  const { results, skipped } = evaluation;
  const answerOf = ({ outcomes }: Result): string => either(outcomes.map(outcomeText));
  const groups = groupBy(results, (result) => [answerOf(result), ...reasonLines(result)].join('\n'));
  const sections = [...groups.values()].map((group) =>
    [
      ...group.map((result) => `${printable(labelOf(result))}: ${bold(printable(answerOf(result)))}`),
      ...reasonLines(group[0]).map((line) => `    ${dim(printable(line))}`),
    ].join('\n'),
  );
  const tally = [...groupBy(results, answerOf)].map(([answer, { length }]) => `${answer} (${length})`);
  const others = Object.entries(skipped).map(([kind, amount]) => `${kind} (${amount})`);
  const total = [
    `${count(results.length, 'object')}: ${tally.length > 8 ? count(tally.length, 'answer') : tally.join(', ')}.`,
    ...(others.length > 0 ? [`Not read by this decision: ${listed(others)}.`] : []),
  ];
  return [bold(printable(subjectTitle(evaluation))), ...sections, printable(total.join('\n'))].join('\n\n');
}

function labelOf({ kind, namespace, name, file, line }: Result): string {
  return name === ''
    ? `${kind} at ${file}:${line}`
    : `${kind} ${namespace === undefined ? '' : `${namespace}/`}${name}`;
}

function reasonLines({ inputs, cases = [], unknown = [] }: Result): string[] {
  const isBare = (value: unknown): boolean => isRecord(value) && Object.keys(value).length === 0;
  return [
    ...inputs.map(({ id, value }) => `${id} is ${isBare(value) ? 'set' : valueText(value)}`),
    ...cases
      .slice(0, MOST_CASES)
      .map(({ outcome, when }) => `${outcomeText(outcome)} if ${listed(when.map(conditionText))}`),
    ...(cases.length > MOST_CASES
      ? [`… and ${count(cases.length - MOST_CASES, 'more case')}. --given settles an input.`]
      : []),
    ...unknown.map((cause) => `unknown because of ${cause}`),
  ];
}
