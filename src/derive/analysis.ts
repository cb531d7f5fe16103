import type { Logic } from '../decision/terms.js';
import type { Decision, SourceLine } from './types.js';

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
  /** The lines of the file that hold that code. */
  usedLines?: number[];
  /** Of all its code, comments and layout aside. */
  wholeDigest: string;
}

/** What is kept of one entry at one commit. */
export interface Analysis {
  decision: Decision;
  logic: Logic;
  /** The logic under other orders of the maps that the source spells out, where the order may count. */
  otherOrders: Logic[];
  /** Those orders were not asked for, and may count. */
  lacksOrders?: boolean;
  parts: SlicePart[];
  /** The decision is too large to follow: it may have more inputs, and its logic is unknown. */
  isPartial?: boolean;
}
