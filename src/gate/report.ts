import type { Coverage, Disagreement } from '../conform/findings.js';
import { CannotRun } from '../core/cannot-run.js';
import type { Finding, Place, Upstream } from '../core/finding.js';
import type { Witness } from '../decision/explore/witness.js';
import type { SymbolKind } from '../derive/types.js';
import type { OtherChange } from '../impact/others.js';
import type { Gap } from '../surface/types.js';
import type { FileEdit } from '../tree/tree.js';

export type Conclusion = 'pass' | 'fail' | 'error';

export interface Report {
  /** `error` means that it could not run. */
  conclusion: Conclusion;
  findings: Finding[];
  /** With `error`: an outage or a time-out, so the same input may work later. */
  transient?: boolean;
  /** On GitHub: what `/pinledger approve` takes to let this change loosen the gate. */
  approvalCode?: string;
  /** What was examined, so that a pass can say why it is one. */
  ledgers?: LedgerSummary[];
  /** What differs between the ledger's reviewed state and what is pinned. */
  changes?: Change[];
  undecided?: Undecided[];
  proofs?: Proof[];
  /** Of the mirrors: how far each was searched, how many objects ran in all, and one disagreement for each cause. */
  mirrors?: Verified['coverage'][];
  objects?: number;
  disagreements?: Disagreement[];
  proposedMirrors?: ProposedMirror[];
  /** Of a review: each pin that moved. */
  bumps?: Bump[];
  /** Of an audit: each pinned version. */
  audited?: Audited[];
  /** What a command did or showed, one plain sentence each. */
  notes?: string[];
}

/** How far a chart could be followed. */
export interface Examined extends Place {
  chart: string;
  environments: string[];
  /** The controller's repository, where it was found. */
  source?: string;
  /** What was not examined and why, a few words each. */
  limits: string[];
  /** The parts of the source that were not read. */
  gaps: Gap[];
}

export interface Bump extends Examined {
  from: string;
  to: string;
  /** The tags of the source. */
  refs?: { from: string; to: string };
  /** What else changed in the controller, and is not seen to touch the repository. */
  others: OtherChange[];
}

export interface Audited extends Examined {
  version: string;
  ref?: string;
}

export interface LedgerSummary {
  name: string;
  file: string;
  chart: string;
  /** The versions that the ledger lists, and the ones that are pinned. */
  recorded: string[];
  pinned: string[];
  decisions: number;
  symbols: number;
  /** Policy test rows that the engine evaluated. */
  tests?: number;
  /** The pins moved and nothing else did. */
  quietBump?: boolean;
  /** Where a bump would be quiet but for code that was not followed, and is not known to be as before. */
  mayHaveChanged?: string[];
  /** How many of its symbols stand for code that could not be followed. */
  unresolved?: number;
}

export interface Change {
  ledger: string;
  decision: string;
  kind: 'added' | 'removed' | 'changed' | 'value' | 'logic' | 'moved';
  /** A symbol id, or the name of a function. */
  subject: string;
  /** A few plain words, such as `default "internal"`. */
  detail: string;
  /** The upstream line, with a link where the source is on a known forge. */
  upstream?: Upstream;
  /** For `logic`: the upstream diff of that function. */
  diff?: string;
  /** Those of its changed lines that the decision uses. */
  deciding?: string[];
  /** For `removed`: the input that clearly takes its place. */
  replacedBy?: string;
  /** On the first change of a decision: a smallest object that it now answers differently, if one was found. */
  example?: Witness;
}

export interface Undecided {
  ledger: string;
  id: string;
  kind: SymbolKind;
  /** The ledger's file, and the lines that say `status: undecided` once the outcome's edits are applied. */
  file: string;
  lines: number[];
}

/** The test rows that fail once the policy stops reading a symbol. */
export interface Proof {
  ledger: string;
  id: string;
  rows: (Place & { name: string })[];
}

/** A mirror for a person to confirm, as it would stand in the configuration. */
export interface ProposedMirror {
  ledger: string;
  name: string;
  mirror: Record<string, unknown>;
}

/** What the search of one mirror found. */
export interface Verified {
  coverage: Coverage & { ledger: string };
  disagreements: Disagreement[];
}

export function verificationOf(verified: readonly Verified[]): Pick<Report, 'mirrors' | 'objects' | 'disagreements'> {
  return {
    mirrors: verified.map(({ coverage }) => coverage),
    objects: verified.reduce((sum, { coverage }) => sum + coverage.objects, 0),
    disagreements: verified.flatMap(({ disagreements }) => disagreements),
  };
}

/** What a use case returns. It writes nothing: a front saves, commits or only shows the edits. */
export interface Outcome {
  report: Report;
  edits: FileEdit[];
}

export function reportOf(findings: Finding[], details: Omit<Report, 'conclusion' | 'findings'> = {}): Report {
  return { conclusion: findings.some(({ severity }) => severity === 'error') ? 'fail' : 'pass', findings, ...details };
}

/** A policy that reads a dropped input may be wrong already, which is more pressing than any review. */
export function leadsReport({ code, severity }: Finding): boolean {
  return code === 'reads-dropped-input' && severity === 'error';
}

export function couldNotRun(error: CannotRun): Report {
  return { conclusion: 'error', findings: [error.toFinding()], ...(error.transient && { transient: true }) };
}

/** Turns an expected failure into a report, and keeps its edits out of reach. */
export async function orCouldNotRun(useCase: () => Promise<Outcome>): Promise<Outcome> {
  try {
    return await useCase();
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    return { report: couldNotRun(error), edits: [] };
  }
}

export type Quietness = Pick<LedgerSummary, 'quietBump' | 'mayHaveChanged'>;
