import type { Finding } from '../../core/finding.js';
import type { Ledger } from '../../ledger/schema.js';
import { openQuestions, type Locate } from '../../ledger/verdicts.js';
import type { Policy } from '../../policy/policies.js';
import { droppedInputFindings } from './dropped-inputs.js';
import { evidenceFindings } from './evidence.js';
import { nothingWatched, onPolicyLines, watchesKeys } from './keys.js';
import { withPolicyLines } from './policy-lines.js';

/** What a ledger asks of a person, and of the policies. */
export function judgeLedger(ledger: Ledger, policies: readonly Policy[], locate: Locate): Finding[] {
  const [dropped, questions] = [droppedInputFindings(ledger, policies), openQuestions(ledger, locate)];
  const findings = watchesKeys(ledger)
    ? [...dropped, ...onPolicyLines(questions, dropped, policies), ...nothingWatched(ledger, locate)]
    : [...dropped, ...questions, ...evidenceFindings(ledger, policies, locate)];
  return withPolicyLines(findings, ledger, policies);
}
