import type { Code } from './codes.js';

export type Severity = 'error' | 'warning' | 'notice';

/** A position in the user's repository. `file` is relative to its root, and lines count from 1. */
export interface Place {
  file: string;
  line?: number;
}

export interface PolicyLine extends Place {
  /** The policy's. */
  name: string;
}

export interface Finding extends Partial<Place> {
  code: Code;
  severity: Severity;
  /** Plain text that names the cause and says what to do next. */
  message: string;
  /** The ledger and the symbol id that the finding is about, where there is one. */
  ledger?: string;
  symbol?: string;
  /** The input that clearly takes the place of `symbol`. */
  replacedBy?: string;
  /** Where the ledger's policies have `symbol`. */
  policies?: PolicyLine[];
  /** In a review or an audit: the chart that the finding is about, and the line of its source that shows it. */
  chart?: string;
  upstream?: Upstream;
  /** What `line` should read instead, whole and without its line end. */
  suggestion?: string;
  /** The reason that the configuration gives for letting it pass. */
  waived?: string;
  /** The Kubernetes object that shows it. */
  object?: Readonly<Record<string, unknown>>;
}

/** A line of a controller's source, with a link where that is on a known forge. */
export interface Upstream {
  file: string;
  line: number;
  url?: string;
}
