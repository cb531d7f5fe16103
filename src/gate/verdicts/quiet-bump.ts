import type { Watch } from '../../config/load.js';
import { own, unique } from '../../core/values.js';
import type { Host } from '../../host/host.js';
import { unacceptedVersions } from '../../ledger/accept.js';
import { matchEnvironments } from '../../ledger/environments.js';
import type { Ledger } from '../../ledger/schema.js';
import { liveDecisions, liveSymbols } from '../../ledger/symbols.js';
import { textFor } from '../../ledger/varying.js';
import { versionRunBy } from '../../ledger/versions.js';
import type { Pin } from '../../pins/pin.js';
import { likenessTo } from '../facts/compare.js';
import type { Release } from '../facts/releases.js';
import type { Survey } from '../facts/survey.js';
import type { Quietness } from '../report.js';

/**
 * Whether every environment decides as it did at the version that the ledger has for it. A promotion or a rollback
 * asks for no review, but is quiet only if this holds too.
 */
export async function quietnessOf(host: Host, watch: Watch, recorded: Ledger, live: Survey): Promise<Quietness> {
  const changed = { quietBump: false };
  const doubts: string[] = [];
  const { ledger, releases, changes } = live;
  if (changes.some(({ kind }) => kind !== 'moved')) return changed;
  if (liveDecisions(ledger).some(([, decision]) => unacceptedVersions(ledger, decision).length > 0)) return changed;
  const pinsOf = ({ installations }: Release): Pin[] => installations.map(({ pin }) => pin);
  const recordedAs = matchEnvironments(recorded, releases.flatMap(pinsOf));
  for (const release of releases) {
    const environments = pinsOf(release).flatMap(({ environment }) =>
      recordedAs(environment).map((was) => ({ was, is: environment })),
    );
    if (!environments.every((environment) => keepsValues(recorded, ledger, environment))) return changed;
    for (const commit of new Set(environments.map(({ was }) => versionRunBy(recorded, was)?.commit))) {
      if (commit === release.commit) continue;
      if (commit === undefined) return changed;
      const likeness = await likenessTo(host, watch, recorded, release, commit);
      if (likeness.changed) return changed;
      doubts.push(...likeness.doubts);
    }
  }
  return doubts.length === 0 ? { quietBump: true } : { quietBump: false, mayHaveChanged: unique(doubts) };
}

function keepsValues(recorded: Ledger, live: Ledger, environment: { was: string; is: string }): boolean {
  return liveSymbols(live).every(({ decision, id, symbol }) => {
    const before = textFor(own(recorded.decisions, decision)?.symbols[id]?.value, environment.was);
    return before === undefined || before === textFor(symbol.value, environment.is);
  });
}
