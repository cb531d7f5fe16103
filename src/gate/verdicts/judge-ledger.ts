import type { Finding } from '../../core/finding.js';
import type { Ledger } from '../../ledger/schema.js';
import { openQuestions, type Locate } from '../../ledger/verdicts.js';
import type { Policy } from '../../policy/policies.js';
import { droppedInputFindings } from './dropped-inputs.js';
import { evidenceFindings } from './evidence.js';

/** What a ledger asks of a person, and of the policies. */
export function judgeLedger(ledger: Ledger, policies: readonly Policy[], locate: Locate): Finding[] {
  return [
    ...droppedInputFindings(ledger, policies),
    ...openQuestions(ledger, locate),
    ...evidenceFindings(ledger, policies, locate),
  ];
}
