import { isDeepStrictEqual } from 'node:util';
import type { Watch } from '../config/load.js';
import type { Code } from '../core/codes.js';
import type { Finding } from '../core/finding.js';
import { own } from '../core/values.js';
import { ANALYSER_REVISION } from '../derive/revision.js';
import type { Ledger } from '../ledger/schema.js';
import { liveSymbols } from '../ledger/symbols.js';
import { allOf } from '../ledger/varying.js';
import type { Survey } from './survey.js';

/** Whether the ledger was derived by another analyser, or by another edition of its preset. */
export function toolChanged(watch: Watch, ledger: Ledger): boolean {
  return ledger.analyser !== ANALYSER_REVISION || presetChanged(watch, ledger);
}

export function presetChanged({ preset, presetStamp }: Watch, ledger: Ledger): boolean {
  return preset !== undefined && ledger.preset?.startsWith(`${preset}@`) === true && ledger.preset !== presetStamp;
}

/** Upgrading pinledger turns nobody's pull request red: what only the new tool sees warns until the next `sync`. */
export function forgivingNewSight(
  findings: readonly Finding[],
  recorded: Ledger,
  { ledger, changes }: Survey,
): Finding[] {
  const changedUpstream = new Set(changes.filter(({ kind }) => kind !== 'value').map(({ subject }) => subject));
  const forgiven = new Set<`${Code} ${string}`>();
  for (const { decision, id, symbol } of liveSymbols(ledger).filter(({ id }) => !changedUpstream.has(id))) {
    const before = own(recorded.decisions, decision)?.symbols[id];
    const differs = (key: 'values' | 'default'): boolean =>
      !isDeepStrictEqual(allOf(before?.[key]), allOf(symbol[key]));
    if (!before || before.retired) forgiven.add(`undecided-symbol ${id}`).add(`missing-evidence ${id}`);
    if (differs('values')) forgiven.add(`missing-value ${id}`);
    if (differs('default')) forgiven.add(`value-drift ${id}`).add(`missing-evidence ${id}`);
  }
  return findings.map((finding) =>
    forgiven.has(`${finding.code} ${finding.symbol ?? ''}`)
      ? {
          ...finding,
          severity: 'warning',
          message: `${finding.message} This is new to this release of pinledger, and warns until the next sync.`,
        }
      : finding,
  );
}
