import type { Config } from '../config/load.js';
import type { Place } from '../core/finding.js';
import { uniqueBy } from '../core/values.js';
import { evidenceOf, lackingValues } from '../gate/verdicts/evidence.js';
import { policiesOf } from '../gate/facts/policies.js';
import type { Host } from '../host/host.js';
import { readLedger } from '../ledger/file.js';
import { liveSymbols } from '../ledger/symbols.js';
import { findEvidence } from '../policy/evidence.js';
import type { Tree } from '../tree/tree.js';

/** A symbol that a policy seems to read. Whether it does is for a person to say. */
export interface Suggestion extends Place {
  ledger: string;
  id: string;
  /** What the controller compares it with, and no policy has. `check` wants each handled or excused. */
  lacking: string[];
}

/** As a setting's value, these are in most policies by chance. */
const TOO_COMMON = /^(?:true|false|\d+)$/;

export async function suggestReads(tree: Tree, host: Host, { ledgers }: Config): Promise<Suggestion[]> {
  const suggestions: Suggestion[] = [];
  for (const watch of ledgers) {
    const file = await readLedger(tree, watch.name);
    if (!file) continue;
    const policies = await policiesOf(tree, host, watch);
    for (const listed of uniqueBy(liveSymbols(file.ledger), ({ id }) => id)) {
      const places = evidenceOf(listed).map((text) =>
        TOO_COMMON.test(text) ? undefined : findEvidence(policies, { text })[0],
      );
      const [first] = places;
      if (!first || !places.every(Boolean)) continue;
      suggestions.push({
        ledger: watch.name,
        id: listed.id,
        ...first,
        lacking: lackingValues(listed.symbol, policies),
      });
    }
  }
  return suggestions;
}
