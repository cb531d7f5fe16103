import type { Literal } from '../go/index.js';
import type { Decision, SourceLine } from './types.js';

/**
 * One step of a decision, in terms that survive a refactoring. `if` takes a condition and two outcomes, `constant` and
 * `input` say what they are in `value`, and any other `op` is a function of its arguments.
 */
export interface SliceNode {
  op: string;
  /** Indexes of earlier nodes. */
  args: number[];
  value?: Literal;
}

/** The `value` of a list whose entries could be written in any order. */
export const IN_ANY_ORDER = 'unordered';

/** All that a decision's outcome depends on. */
export interface Slice {
  nodes: SliceNode[];
  /** Its results, then what it writes, what its loops carry to a further round, and how its callers pair values. */
  outputs: number[];
  /** Whether it fails, if it can. */
  fails?: number;
}

/** A function or package-level value that the slice runs through. */
export interface SlicePart {
  name: string;
  directory: string;
  at: SourceLine;
  text: string;
  /** For a function that only carries values to the decision, the operators that it applies on the way. */
  wiring?: string;
  /** Of the code that the decision uses. */
  usedDigest: string;
  /** Of all its code, comments and layout aside. */
  wholeDigest: string;
}

/** What is kept of one entry at one commit. */
export interface Analysis {
  decision: Decision;
  slice: Slice;
  parts: SlicePart[];
}
