import type { Witness } from '../decision/explore/witness.js';
import type { Settings } from '../decision/inputs.js';
import type { SourceLine } from '../decision/terms.js';

export type { SourceLine };

export type SymbolKind = 'annotation' | 'label' | 'field' | 'flag' | 'env' | 'gate' | 'lookup' | 'unresolved';

/** One input of a decision. */
export interface InputSymbol {
  /** `kind:name`, and `@Object` where one decision reads a key from two kinds of object. */
  id: string;
  kind: SymbolKind;
  name: string;
  /** The kind of object that an annotation or label is read from. */
  object?: string;
  /** A setting's default in the Go source. */
  default?: string;
  /** The literals it is compared with, sorted. */
  values?: string[];
  /** For `unresolved`: what stopped the analysis. */
  why?: string;
  at: SourceLine[];
}

/** A place where the analysis went by what something is called. */
export interface Guess {
  name: string;
  takenFor: string;
  at?: SourceLine;
}

export interface Decision {
  /** As it was asked for: `directory:Function` or `directory:Receiver.Method`. */
  entry: string;
  /** Where it was found instead, under the same name. */
  movedTo?: string;
  at: SourceLine;
  /** Strongest first. */
  symbols: InputSymbol[];
  guesses?: Guess[];
  /** Whether anything in the source calls the entry. Without the option `readers`, true. */
  called: boolean;
  /** Functions outside the decision that read one of its annotation or label keys. */
  otherReaders: { function: string; key: string; at: SourceLine }[];
}

export interface LogicChange {
  function: string;
  /** Its place at the newer commit, or at the older one if it is gone. */
  at: SourceLine;
  gone?: boolean;
  /** A unified diff of this function alone. */
  diff: string;
  /** Those of its changed lines that the decision uses. */
  deciding?: string[];
}

export interface Difference {
  entry: string;
  /** Where it is at the newer commit, if that is not where it was asked for or not where it was before. */
  movedTo?: string;
  /** Where it was at the older commit, if that is not where it was asked for. */
  movedFrom?: string;
  added: InputSymbol[];
  removed: InputSymbol[];
  changed: { before: InputSymbol; after: InputSymbol }[];
  logic: LogicChange[];
  /** A smallest object that the two answer differently, if something changed and one was found. */
  example?: Witness;
  /** Inputs that are no longer found, and that may still be read in what was not followed. */
  unseen?: { symbol: InputSymbol; behind: string[] }[];
  /** Inputs whose id is another because their Go type was renamed. That is no change. */
  renamed?: { before: string; after: string }[];
  /** Removed inputs, each with the one that clearly takes its place. */
  replaced?: { before: string; after: string }[];
  /** What was not followed at the newer commit. A change in there would not show. */
  unfollowed?: string[];
  /** Those of `unfollowed` whose code is not known to be the same at both commits. */
  mayHaveChanged?: string[];
}

export interface DeriveOptions {
  /** Functions, written like entries, that the analysis is not to enter. */
  opaque?: readonly string[];
  /** Also work out `called` and `otherReaders`, which takes a search of the whole source. */
  readers?: boolean;
  /** Refuse a decision that takes more steps than this. */
  mostSteps?: number;
}

export interface DiffOptions extends DeriveOptions {
  /** What the search for an example starts from, in place of the defaults. */
  settings?: Settings;
}

/** What some policies use of a controller. */
export interface Interest {
  /** By key, the functions that name it. */
  readers: Record<string, string[]>;
  /** Fields of `spec`, as a manifest writes them. */
  fields: string[];
  /** Kinds, or their resources. */
  kinds: string[];
}
