import type { Watch } from '../../config/load.js';
import { own } from '../../core/values.js';
import type { Host } from '../../host/host.js';
import { unacceptedVersions } from '../../ledger/accept.js';
import type { Ledger } from '../../ledger/schema.js';
import { liveDecisions, liveSymbols } from '../../ledger/symbols.js';
import { textFor } from '../../ledger/varying.js';
import { versionRunBy } from '../../ledger/versions.js';
import { decidesAsAt } from '../facts/compare.js';
import type { Survey } from '../facts/survey.js';

/**
 * Whether every environment decides as it did at the version that the ledger has for it. A promotion or a rollback
 * asks for no review, but is quiet only if this holds too.
 */
export async function changesNothing(host: Host, watch: Watch, recorded: Ledger, live: Survey): Promise<boolean> {
  const { ledger, releases, changes } = live;
  if (changes.some(({ kind }) => kind !== 'moved')) return false;
  if (liveDecisions(ledger).some(([, decision]) => unacceptedVersions(ledger, decision).length > 0)) return false;
  for (const release of releases) {
    const environments = release.installations.map(({ pin }) => pin.environment);
    if (!environments.every((environment) => keepsValues(recorded, ledger, environment))) return false;
    const replaced = environments.map((environment) => versionRunBy(recorded, environment)?.commit ?? release.commit);
    for (const commit of new Set(replaced)) {
      if (commit !== release.commit && !(await decidesAsAt(host, watch, recorded, release, commit))) return false;
    }
  }
  return true;
}

function keepsValues(recorded: Ledger, live: Ledger, environment: string): boolean {
  return liveSymbols(live).every(({ decision, id, symbol }) => {
    const before = textFor(own(recorded.decisions, decision)?.symbols[id]?.value, environment);
    return before === undefined || before === textFor(symbol.value, environment);
  });
}
