// A ledger for keys alone has one decision, whose entry is the whole source.
import type { LedgerDecision } from './schema.js';

export const KEYS = 'keys';
export const WHOLE_SOURCE = '*';

/** The `why` of a key whose loss need not break a policy. */
export const ONLY_SET = 'only set by the controller';
export const SHARED = 'shared with other projects';

export function isOfKeys(decision: Pick<LedgerDecision, 'entry'> | undefined): boolean {
  return decision?.entry === WHOLE_SOURCE;
}
