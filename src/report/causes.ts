// Puts together the findings and changes of a report that have one cause.
import type { Code } from '../core/codes.js';
import type { Finding } from '../core/finding.js';
import { groupBy, unique, uniqueBy } from '../core/values.js';
import { count, listed } from '../core/words.js';
import type { Change } from '../gate/report.js';
import { parseId } from '../ledger/symbols.js';

const FOR_ACCEPT: readonly Code[] = ['symbol-removed', 'symbol-changed', 'logic-changed', 'value-drift'];
const MOST_NAMES = 4;

/** "old.example.com/ → example.com/", where that is all that a key's replacement changes. */
function prefixMove(id: string | undefined, replacedBy: string | undefined): string | undefined {
  if (id === undefined || replacedBy === undefined) return undefined;
  const [from, to] = [id, replacedBy].map((each) => /^\*?([^/]+\/)(.*)$/.exec(parseId(each).name));
  return from && to && from[2] === to[2] ? `${from[1] ?? ''} → ${to[1] ?? ''}` : undefined;
}

/** A replaced input is one row with its replacement, and all the keys of a renamed prefix are one. */
export function mergedChanges(changes: readonly Change[]): Change[] {
  const heirs = changes.map(({ replacedBy }) => replacedBy);
  const rest = changes.filter(({ kind, subject }) => kind !== 'added' || !heirs.includes(subject));
  const byCause = groupBy(rest, (change) => prefixMove(change.subject, change.replacedBy) ?? change);
  return [...byCause].flatMap(([cause, group]) => {
    const keys = unique(group.map(({ subject }) => subject)).length;
    if (typeof cause !== 'string' || keys === 1) return group;
    const detail = `${count(keys, 'key')} moved to the new prefix`;
    return group.map((change) => ({ ...change, subject: cause, detail, upstream: undefined }));
  });
}

/** The keys among `ids` that came with a renamed prefix, by a pattern that fits those of each prefix. */
export function movedKeys(ids: readonly string[], changes: readonly Change[]): [pattern: string, ids: string[]][] {
  const moved = ids.filter((id) =>
    changes.some(({ subject, replacedBy }) => replacedBy === id && prefixMove(subject, id)),
  );
  return [...groupBy(unique(moved), (id) => id.replace(/\/.*/, '/*'))].filter(([, alike]) => alike.length > 1);
}

/** One finding for each cause. `changes` are the rows that the report shows beside them. */
export function mergedFindings(findings: readonly Finding[], changes: readonly Change[]): Finding[] {
  const hasRow = ({ ledger, symbol }: Finding): boolean =>
    changes.some((change) => change.ledger === ledger && (symbol ?? change.subject) === change.subject);
  const failing = findings.filter(({ code }) => code === 'reads-dropped-input').map(({ symbol }) => symbol);
  const causeOf = (finding: Finding): string | Finding => {
    const { code, severity, ledger, symbol, replacedBy, policies, message } = finding;
    const cause = (text: string): string => JSON.stringify([severity, ledger, text]);
    if (code === 'reads-dropped-input') return cause(prefixMove(symbol, replacedBy) ?? message);
    if (code === 'undecided-symbol') return cause(policies ? 'undecided, in a policy' : 'undecided');
    const isItsOwn = policies !== undefined && !failing.includes(symbol);
    return FOR_ACCEPT.includes(code) && !isItsOwn && hasRow(finding) ? cause('accept') : finding;
  };
  return [...groupBy(findings, causeOf).values()].map((group) =>
    group.length > 1 ? merged(group, changes) : group[0],
  );
}

function merged(group: [Finding, ...Finding[]], changes: readonly Change[]): Finding {
  const [first] = group;
  const all = group.flatMap(({ policies = [] }) => policies);
  const policies = all.length > 0 ? uniqueBy(all, (each) => JSON.stringify(each)) : undefined;
  if (first.code === 'reads-dropped-input') return { ...first, policies, message: droppedText(group) };
  if (first.code === 'undecided-symbol') return { ...first, policies, message: undecidedText(group, changes) };
  const message = `The changes to ${first.ledger ?? 'the ledger'} have not been reviewed. Make sure that the policy still agrees, then run \`pinledger accept\`.`;
  const { code, file, line } = group.find(({ code }) => code === 'logic-changed') ?? first;
  return { code, severity: first.severity, ledger: first.ledger, message, file, line };
}

function droppedText(group: [Finding, ...Finding[]]): string {
  const [{ message, symbol, replacedBy }] = group;
  const names = unique(group.map((each) => parseId(each.symbol ?? '').name.replace(/^.*\//, '')));
  if (names.length === 1) return message;
  return `The controller renamed its prefix: ${prefixMove(symbol, replacedBy) ?? ''}. Rename ${listed(names)} in the policy.`;
}

function undecidedText(group: readonly Finding[], changes: readonly Change[]): string {
  const ids = group.map(({ symbol = '' }) => symbol);
  const moveTo = (id: string): string | undefined => {
    const old = changes.find(({ replacedBy }) => replacedBy === id);
    return prefixMove(old?.subject, id);
  };
  const lines = [...groupBy(ids, (id) => moveTo(id) ?? parseId(id).kind)].map(([cause, alike]) => {
    const isMove = cause !== parseId(alike[0]).kind && alike.length > 1;
    return `  ${isMove ? `${count(alike.length, 'key')} from ${cause}` : listed(alike, MOST_NAMES)}`;
  });
  return [
    `${count(ids.length, 'input has', 'inputs have')} no status:`,
    ...lines,
    "Once they are synced, run `pinledger decide` to go through them, or `pinledger decide <id or 'pattern*'>... <status>`.",
  ].join('\n');
}
