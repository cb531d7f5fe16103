import type { Watch } from '../../config/load.js';
import type { Code } from '../../core/codes.js';
import type { Finding } from '../../core/finding.js';
import { sameSet } from '../../core/order.js';
import { own } from '../../core/values.js';
import { ANALYSER_REVISION } from '../../derive/revision.js';
import type { Ledger } from '../../ledger/schema.js';
import { liveSymbols, unreviewedValues } from '../../ledger/symbols.js';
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
export function forgivingNewSight(
  findings: readonly Finding[],
  recorded: { ledger: Ledger; findings: readonly Finding[] },
  { ledger, changes }: Pick<Survey, 'ledger' | 'changes'>,
): Finding[] {
  const changedUpstream = new Set(changes.filter(({ kind }) => kind !== 'value').map(({ subject }) => subject));
  const forgiven = new Set<`${Code} ${string}`>();
  for (const { decision, id, symbol } of liveSymbols(ledger).filter(({ id }) => !changedUpstream.has(id))) {
    const before = own(recorded.ledger.decisions, decision)?.symbols[id];
    const differs = (key: 'values' | 'default'): boolean => !sameSet(allOf(before?.[key]), allOf(symbol[key]));
    if (!before || before.retired) forgiven.add(`undecided-symbol ${id}`).add(`missing-evidence ${id}`);
    if (differs('values')) forgiven.add(`missing-value ${id}`);
    const defaults = symbol.default === undefined ? [''] : allOf(symbol.default);
    const isByDefault = unreviewedValues(symbol).every((value) => defaults.includes(value));
    if (differs('default') && isByDefault) forgiven.add(`value-drift ${id}`).add(`missing-evidence ${id}`);
  }
  for (const finding of recorded.findings) forgiven.delete(keyOf(finding));
  return findings.map((finding) =>
    forgiven.has(keyOf(finding))
      ? {
          ...finding,
          severity: 'warning',
          message: `${finding.message} This is new to this release of pinledger, and warns until the next sync.`,
        }
      : finding,
  );
}

function keyOf({ code, symbol = '' }: Finding): `${Code} ${string}` {
  return `${code} ${symbol}`;
}
