import picocolors from 'picocolors';
import { count, listed, quoted } from '../core/words.js';
import { unseenText } from '../derive/blind-spots.js';
import type { History } from '../derive/history.js';
import type { Decision, Difference, Guess, InputSymbol, LogicChange, SourceLine } from '../derive/types.js';
import { renderDiff } from './text-report.js';
import { printable } from './text.js';

type Colours = ReturnType<typeof picocolors.createColors>;

/** A decision as a chain, strongest input first. */
export function decisionText(
  { entry, movedTo, at, symbols, guesses = [] }: Decision,
  colour: boolean,
  verbose = false,
): string {
  const paint = picocolors.createColors(colour);
  const width = String(symbols.length).length;
  const chain = symbols.flatMap((symbol, index) => [
    `  ${String(index + 1).padStart(width)}. ${symbol.kind === 'unresolved' ? paint.yellow(symbol.id) : symbol.id}`,
    ...details(symbol, paint).map((line) => `${' '.repeat(width + 6)}${line}`),
  ]);
  const moved = movedTo === undefined ? [] : [`  found at ${movedTo}`];
  return [
    `${paint.bold(entry)}  ${paint.dim(place(at))}`,
    ...moved,
    ...chain,
    ...(verbose ? guessLines(guesses, paint) : []),
  ].join('\n');
}

function guessLines(guesses: readonly Guess[], paint: Colours): string[] {
  const lines = guesses.map(
    ({ name, takenFor, at }) => `    ${quoted(name)} is taken for ${takenFor}${at ? `  ${paint.dim(place(at))}` : ''}`,
  );
  return lines.length > 0 ? ['  Guessed from names:', ...lines] : ['  No guess from a name is reported.'];
}

export function differenceText(difference: Difference, colour: boolean): string {
  const paint = picocolors.createColors(colour);
  const { entry, movedTo, movedFrom, added, removed, changed, logic, example } = difference;
  const { unseen = [], renamed = [], unfollowed } = difference;
  const input = (heading: string, lines: string[]): string[] => [
    `  ${heading}`,
    ...lines.map((line) => `      ${line}`),
  ];
  const lines = [
    ...(example ? [`  ${printable(example.summary)}`] : []),
    ...added.flatMap((symbol) => input(paint.green(`+ ${symbol.id}`), details(symbol, paint))),
    ...removed.flatMap((symbol) => input(paint.red(`- ${symbol.id}`), [])),
    ...unseen.flatMap(({ symbol, behind }) => input(paint.yellow(`? ${symbol.id}`), [unseenText(behind)])),
    ...changed.flatMap(({ before, after }) => input(paint.yellow(`~ ${after.id}`), alterations(before, after))),
    ...logic.flatMap((change) => logicLines(change, unfollowed === undefined, paint)),
  ];
  const whereabouts =
    movedFrom === movedTo ? `found at ${movedTo ?? ''}` : `moved from ${movedFrom ?? entry} to ${movedTo ?? ''}`;
  const moved = movedTo === undefined ? [] : [`  ${whereabouts}`];
  const renames = renamed.map(({ before, after }) => `  renamed ${before} to ${after}`);
  const verdict = unfollowed ? `  no change found; not followed: ${listed(unfollowed)}` : '  decides as before';
  return [paint.bold(entry), ...moved, ...renames, ...(lines.length > 0 ? lines : [verdict])].join('\n');
}

export function historyText({ releases, changes }: History, colour: boolean): string {
  const paint = picocolors.createColors(colour);
  const steps = changes.map(({ from, to, decisions }) => {
    const body = decisions.map((each) => differenceText(each, colour).replace(/^/gm, '  '));
    return [`${paint.bold(to)} ${paint.dim(`(after ${from})`)}`, ...body].join('\n');
  });
  const span = `${count(releases.length - 1, 'release')} after ${releases[0] ?? ''}`;
  return [
    ...steps,
    changes.length === 0 ? `No change found in ${span}.` : `Changes in ${changes.length} of ${span}.`,
  ].join('\n\n');
}

function details({ object, default: initial, values, why, at }: InputSymbol, paint: Colours): string[] {
  const facts = [
    object !== undefined && `on ${object}`,
    initial !== undefined && `default ${quoted(initial)}`,
    values && `compared with ${values.map(quoted).join(', ')}`,
    why,
  ].filter(Boolean);
  return [...(facts.length > 0 ? [facts.join('; ')] : []), paint.dim(at.map(place).join(', '))];
}

export function alterations(before: InputSymbol, after: InputSymbol): string[] {
  const shown = (text: string | undefined): string => (text === undefined ? 'unknown' : quoted(text));
  const lacking = (from: InputSymbol, other: InputSymbol): string =>
    (from.values ?? [])
      .filter((value) => !other.values?.includes(value))
      .map(quoted)
      .join(', ');
  const [gained, lost] = [lacking(after, before), lacking(before, after)];
  return [
    ...(before.default === after.default ? [] : [`default ${shown(after.default)}, was ${shown(before.default)}`]),
    ...(gained ? [`now compared with ${gained}`] : []),
    ...(lost ? [`no longer compared with ${lost}`] : []),
  ];
}

function logicLines({ function: name, at, gone, diff }: LogicChange, isComplete: boolean, paint: Colours): string[] {
  const left = isComplete ? 'no longer runs through' : 'no longer seen to run through';
  return [
    `  ${gone ? left : 'logic changed in'} ${name}  ${paint.dim(place(at))}`,
    ...renderDiff(diff, paint.isColorSupported)
      .split('\n')
      .map((line) => `      ${line}`),
  ];
}

export function place({ file, line }: SourceLine): string {
  return `${file}:${line}`;
}
