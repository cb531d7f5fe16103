import type { Difference, InputSymbol } from '../derive/types.js';
import type { UnreviewedChange } from './schema.js';

/** What is true of the pinned versions now. `sync` writes it into the ledger. */
export interface Facts {
  chart: string;
  preset: string | undefined;
  /** The configured entry of each decision. */
  entries: Record<string, string>;
  /** Oldest first. */
  versions: VersionFacts[];
}

export interface VersionFacts {
  /** Its name in the ledger: the chart version, and the image tag where values override it. */
  label: string;
  pinnedAs: string[];
  digest: string | undefined;
  ref: string;
  commit: string;
  environments: EnvironmentFacts[];
  decisions: Record<string, DecisionFacts>;
}

export interface EnvironmentFacts {
  name: string;
  /** The file of its pin. */
  file: string;
  /** The effective value of each deciding flag, gate and variable, by symbol id. */
  settings: ReadonlyMap<string, string>;
}

export interface DecisionFacts extends Pick<Difference, 'renamed' | 'replaced' | 'unseen'> {
  movedTo?: string;
  symbols: InputSymbol[];
  /** How it differs from an accepted commit. Absent where there is nothing for a person to review. */
  unreviewed?: { since: string; changes: UnreviewedChange[] };
}
