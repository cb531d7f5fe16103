import type { Watch } from '../../config/load.js';
import { own } from '../../core/values.js';
import type { Host } from '../../host/host.js';
import { unacceptedVersions } from '../../ledger/accept.js';
import { matchEnvironments } from '../../ledger/environments.js';
import type { Ledger } from '../../ledger/schema.js';
import { liveDecisions, liveSymbols } from '../../ledger/symbols.js';
import { textFor } from '../../ledger/varying.js';
import { versionRunBy } from '../../ledger/versions.js';
import type { Pin } from '../../pins/pin.js';
import { isEquivalentTo } from '../facts/compare.js';
import type { Release } from '../facts/releases.js';
import type { Survey } from '../facts/survey.js';

/**
 * Whether every environment decides as it did at the version that the ledger has for it. A promotion or a rollback
 * asks for no review, but is quiet only if this holds too.
 */
export async function changesNothing(host: Host, watch: Watch, recorded: Ledger, live: Survey): Promise<boolean> {
  const { ledger, releases, changes } = live;
  if (changes.some(({ kind }) => kind !== 'moved')) return false;
  if (liveDecisions(ledger).some(([, decision]) => unacceptedVersions(ledger, decision).length > 0)) return false;
  const pinsOf = ({ installations }: Release): Pin[] => installations.map(({ pin }) => pin);
  const recordedAs = matchEnvironments(recorded, releases.flatMap(pinsOf));
  for (const release of releases) {
    const environments = pinsOf(release).flatMap(({ environment }) =>
      recordedAs(environment).map((was) => ({ was, is: environment })),
    );
    if (!environments.every((environment) => keepsValues(recorded, ledger, environment))) return false;
    for (const commit of new Set(environments.map(({ was }) => versionRunBy(recorded, was)?.commit))) {
      if (commit === release.commit) continue;
      if (commit === undefined || !(await isEquivalentTo(host, watch, recorded, release, commit))) return false;
    }
  }
  return true;
}

function keepsValues(recorded: Ledger, live: Ledger, environment: { was: string; is: string }): boolean {
  return liveSymbols(live).every(({ decision, id, symbol }) => {
    const before = textFor(own(recorded.decisions, decision)?.symbols[id]?.value, environment.was);
    return before === undefined || before === textFor(symbol.value, environment.is);
  });
}
