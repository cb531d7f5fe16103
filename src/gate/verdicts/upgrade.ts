import { isDeepStrictEqual } from 'node:util';
import type { Watch } from '../../config/load.js';
import type { Code } from '../../core/codes.js';
import type { Finding } from '../../core/finding.js';
import { sameSet } from '../../core/order.js';
import { isRecord, own } from '../../core/values.js';
import { ANALYSER_REVISION } from '../../derive/revision.js';
import type { Ledger, LedgerSymbol } from '../../ledger/schema.js';
import { droppedSymbols, liveSymbols } from '../../ledger/symbols.js';
import { driftsOf } from '../../ledger/value-drift.js';
import { allOf } from '../../ledger/varying.js';
import type { Staleness } from './staleness.js';
import type { Survey } from '../facts/survey.js';

/** Whether the ledger was derived by another analyser, or by another edition of its preset. */
export function toolChanged(watch: Watch, ledger: Ledger): boolean {
  return ledger.analyser !== ANALYSER_REVISION || presetChanged(watch, ledger);
}

function presetChanged({ preset, presetStamp }: Watch, ledger: Ledger): boolean {
  return preset !== undefined && ledger.preset?.startsWith(`${preset}@`) === true && ledger.preset !== presetStamp;
}

/** Whether an upgrade of pinledger is enough to make the ledger stale in this way. */
export function isFromUpgrade(cause: Staleness['cause'], watch: Watch, ledger: Ledger): boolean {
  return cause === 'decisions' ? presetChanged(watch, ledger) : cause === 'facts' && toolChanged(watch, ledger);
}

/**
 * Upgrading pinledger turns nobody's pull request red: what only the new tool sees warns until the next `sync`.
 * `recorded.findings` are what the ledger gives as it stands, which the old tool would have found too.
 */
export function downgradeAfterUpgrade(
  findings: readonly Finding[],
  recorded: { ledger: Ledger; findings: readonly Finding[] },
  { ledger, changes }: Pick<Survey, 'ledger' | 'changes'>,
): Finding[] {
  const changedUpstream = new Set(changes.filter(({ kind }) => kind !== 'value').map(({ subject }) => subject));
  const fromUpgrade = new Set<`${Code} ${string}`>();
  for (const { decision, id, symbol } of liveSymbols(ledger).filter(({ id }) => !changedUpstream.has(id))) {
    const before = own(recorded.ledger.decisions, decision)?.symbols[id];
    for (const code of codesCausedBy(before, symbol)) fromUpgrade.add(`${code} ${id}`);
  }
  for (const finding of recorded.findings) fromUpgrade.delete(keyOf(finding));
  // The old tool let these pass, and the new one may be missing an input that is still there.
  for (const { id } of droppedSymbols(ledger))
    if (!changedUpstream.has(id)) fromUpgrade.add(`reads-dropped-input ${id}`);
  return findings.map((finding) => (fromUpgrade.has(keyOf(finding)) ? asWarning(finding) : finding));
}

/** What can come of seeing a symbol otherwise in the same source. */
function codesCausedBy(before: LedgerSymbol | undefined, after: LedgerSymbol): Code[] {
  const differs = (key: 'values' | 'default'): boolean => !sameSet(allOf(before?.[key]), allOf(after[key]));
  const defaults = after.default === undefined ? [''] : allOf(after.default);
  const isByDefault = driftsOf(after).every(({ value }) => defaults.includes(value));
  const codes: Code[] = [];
  if (!before || before.retired) codes.push('undecided-symbol', 'missing-evidence');
  if (differs('values')) codes.push('missing-value');
  if (differs('default') && isByDefault) codes.push('value-drift', 'missing-evidence');
  if (differsOnlyInNames(before?.value, after.value)) codes.push('value-drift');
  return codes;
}

/** Whether the same values stand under environments with other names. */
function differsOnlyInNames(before: LedgerSymbol['value'], after: LedgerSymbol['value']): boolean {
  if (!isRecord(before) || !isRecord(after)) return false;
  const keepsOwn = Object.entries(after).every(([name, value]) => (own(before, name) ?? value) === value);
  return keepsOwn && isDeepStrictEqual(Object.values(before).sort(), Object.values(after).sort());
}

function asWarning(finding: Finding): Finding {
  const message = `${finding.message} This is new to this release of pinledger, and warns until the next sync.`;
  return { ...finding, severity: 'warning', message };
}

function keyOf({ code, symbol = '' }: Finding): `${Code} ${string}` {
  return `${code} ${symbol}`;
}
