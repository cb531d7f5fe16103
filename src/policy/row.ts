import type { Finding } from '../core/finding.js';

/** What one row of a test says about one resource, or one entry of `checks`, and what the engine made of it. */
export interface Row {
  /** The test file, and the row's line in it. */
  file: string;
  line: number;
  policy: string;
  /** Absent where the test lists no such policy. */
  policyFile?: string;
  rule?: string;
  /** `Kind/namespace/name`, or the name as written where there is no such resource. */
  resource?: string;
  expected: string;
  /** The engine's own result. Absent where the rule gave none. */
  actual?: string;
  /** Whether the rule ran on the resource and its result was compared. A rule that did not match has not run. */
  evaluated: boolean;
  /** Set where an earlier row has put the same resource to the same rule, in the same context. */
  repeat?: true;
  /** Why the row does not hold. */
  finding?: Finding;
}

/** Whether the row counts toward `minTests`. */
export function counts({ evaluated, repeat }: Row): boolean {
  return evaluated && !repeat;
}
