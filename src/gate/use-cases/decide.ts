import { CannotRun } from '../../core/cannot-run.js';
import { groupBy, unique } from '../../core/values.js';
import { listed, quoted } from '../../core/words.js';
import { idsLike, queriesIn, resolveId } from '../../ledger/resolve-id.js';
import { statuses, type Ledger, type LedgerSymbol, type Status } from '../../ledger/schema.js';
import { decisionsOf, droppedSymbols, liveSymbols, type Listed } from '../../ledger/symbols.js';
import { allOf } from '../../ledger/varying.js';
import type { Tree } from '../../tree/tree.js';
import { evidenceOf } from '../verdicts/evidence.js';
import { openLedgers, saveDrafts, within, type Scope } from '../facts/ledger-files.js';
import { orCouldNotRun, type Outcome } from '../report.js';

export interface Ruling extends Scope {
  /** Each is a symbol's id, an unambiguous part of one, a pattern, or several of those with commas between. */
  id: string | readonly string[];
  status: string;
  reason?: string;
  evidence?: string;
  policy?: string;
  rule?: string;
  /** Compared values that the policy need not contain; `reason` then says why. */
  excuse?: readonly string[];
  /** Leaves a status that is there, as a pattern does. */
  onlyUndecided?: boolean;
}

/** Records a person's status for all the symbols or for none, in every decision that has them unless narrowed. */
export function decide(tree: Tree, ruling: Ruling): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const status = statuses.find((each) => each === ruling.status);
    if (!status) throw misuse(`${quoted(ruling.status)} is not a status. Choose read, unread, plumbing or undecided.`);
    const { ledgers } = await openLedgers(tree, ruling);
    const inScope = (symbolsOf: (ledger: Ledger) => Listed[]): Listed[] =>
      ledgers.flatMap(({ draft }) => symbolsOf(draft)).filter(({ decision }) => within(ruling.decision, decision));
    const [live, dropped] = [inScope(liveSymbols), inScope(droppedSymbols)];
    const queries = [ruling.id].flat().flatMap((text) => queriesIn(text, idsOf([...live, ...dropped])));
    const named = unique(
      queries.flatMap(({ query, isPattern }) => (isPattern ? [] : resolveId(query, idsOf(live), idsOf(dropped)))),
    );
    const fitting = queries.flatMap(({ query, isPattern }) => (isPattern ? idsLike(query, idsOf(live)) : []));

    const matches = live.filter(({ id, symbol }) =>
      symbol.status === 'undecided' ? [...named, ...fitting].includes(id) : named.includes(id) && !ruling.onlyUndecided,
    );
    if (matches.length > 0) checkExcuses(matches, status, ruling);
    for (const match of matches) checkReason(match, status, ruling);
    for (const match of matches) record(match, status, ruling);
    const notes = [
      ...[...groupBy(matches, ({ id }) => id)].map(([id, group]) => `${id} is now ${status} in ${decisionsOf(group)}.`),
      ...[...groupBy(dropped, ({ id }) => id)]
        .filter(([id]) => named.includes(id) && !idsOf(live).includes(id))
        .map(([id, group]) => keep(id, group, status, ruling)),
    ];
    return saveDrafts(ledgers, notes.length > 0 ? notes : ['Nothing that fits is undecided, so nothing was changed.']);
  });
}

function idsOf(symbols: readonly Listed[]): string[] {
  return symbols.map(({ id }) => id);
}

/** Lets the policy go on reading a dropped input. It stays `read`, so that it is held to its evidence if it returns. */
function keep(id: string, dropped: readonly Listed[], status: Status, ruling: Ruling): string {
  const reason = status === 'undecided' ? undefined : unlessBlank(ruling.reason);
  if (status !== 'undecided' && reason === undefined) {
    throw misuse(`No pinned version consults ${id}. To keep it in the policy, give a reason.`);
  }
  for (const { symbol } of dropped) symbol.keptBecause = reason;
  return `${id} is dropped from ${decisionsOf(dropped)}, and the policy ${reason ? 'may keep' : 'must stop'} reading it.`;
}

function misuse(message: string): CannotRun {
  return new CannotRun('usage', message);
}

function unlessBlank(text: string | undefined): string | undefined {
  return text?.trim() ? text : undefined;
}

function checkExcuses(matches: readonly Listed[], status: Status, { excuse = [], reason }: Ruling): void {
  if (excuse.length === 0) return;
  if (status !== 'read') throw misuse('Only a read symbol has values to excuse. Decide it as read.');
  if (!reason?.trim()) throw misuse('Excusing a value needs a reason. Say why the policy can do without it.');
  const compared = unique(matches.flatMap(({ symbol }) => allOf(symbol.values)));
  const unknown = excuse.find((value) => !compared.includes(value));
  if (unknown !== undefined) {
    throw misuse(
      `It is not compared with ${quoted(unknown)}. Its values are: ${listed(compared.map(quoted), Infinity) || 'none'}.`,
    );
  }
}

function checkReason({ id, symbol }: Listed, status: Status, ruling: Ruling): void {
  if (status !== 'unread' && status !== 'plumbing') return;
  // A reason that was written for another status does not justify this one.
  if (unlessBlank(ruling.reason) ?? (symbol.status === status && unlessBlank(symbol.reason))) return;
  const why = status === 'unread' ? 'the policy does not consult' : 'nothing depends on';
  throw misuse(`The status ${status} needs a reason. Say why ${why} ${id}.`);
}

function record({ id, symbol }: Listed, status: Status, ruling: Ruling): void {
  const { excuse = [], evidence = symbol.evidence, policy = symbol.policy, rule = symbol.rule } = ruling;
  const given = unlessBlank(ruling.reason);
  const excuses = excuse
    .filter((value) => allOf(symbol.values).includes(value))
    .map((value) => [value, given ?? ''] as const);
  const decided: LedgerSymbol = {
    status,
    reason: excuse.length > 0 ? symbol.reason : (given ?? symbol.reason),
    evidence: unlessBlank(evidence),
    policy: unlessBlank(policy),
    rule: unlessBlank(rule),
    excused: excuses.length > 0 ? { ...symbol.excused, ...Object.fromEntries(excuses) } : symbol.excused,
  };
  Object.assign(symbol, decided);
  if (status === 'read' && evidenceOf({ id, symbol }).length === 0) {
    throw misuse(`${id} has no evidence of its own. Give a string from the policy that shows it is read.`);
  }
}
