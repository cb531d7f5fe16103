import type { CallStep, ExprOf, Variable } from '../ir/ir.js';
import type { Declaration, Site } from '../syntax/file.js';
import type { Member } from '../types/program.js';
import type { Type } from '../types/types.js';
import type { Frame, Position, Value } from './values.js';

/** A call as a model sees it. Nothing is evaluated until it is asked for. */
export interface Call {
  step: CallStep;
  position: Position;
  site: Site;
  /** The import path of the function, or of its receiver's type. Empty where that is unknown. */
  path: string;
  name: string;
  declaration?: Declaration;
  receiver?: { type: Type; value(): Value };
  args: { type(): Type; value(): Value }[];
}

export interface Write {
  pointer: Value;
  value(before: () => Value): Value;
}

/** What a call does, in place of its code. */
export interface Outcome {
  result(index: number): Value;
  writes?(): Write[];
  /** Functions that it is given, and is taken to run once. */
  callbacks?: Frame[];
}

/** One thing that a call may do: run code, or have the outcome that a model gives it. */
export interface Alternative {
  when: Value;
  run: Frame | Outcome;
}

/** All that the evaluator must be told about libraries, and about the data that a program is given. */
export interface Domain {
  /** An input, if values of this type are data that need not be traced to where they came from. */
  input(type: Type, ordinal: number): Value | undefined;
  /** Whether a type describes objects, so that what is stored in one says nothing of another. */
  isApiType(type: Type): boolean;
  /** An input of the entry, or the part of a larger object that every caller gives for it. */
  narrowed(input: Value, given: () => Value[]): Value;
  /** One input in place of the same part of many kinds of object. */
  generalised(value: Value, isUntraceable: boolean): Value | undefined;
  /** A parameter of a function that nothing in the source calls. */
  uncalled(parameter: Variable, type: Type): Value | undefined;
  /** An opaque value, seen as a type that the code declares it to have. */
  typed(value: Value, type: Type): Value;
  /** A value without the story of how it was fetched, which in the wiring is no part of the decision. */
  detached(value: Value): Value;
  /** A field of an opaque value. */
  member(value: Value, name: string): Value;
  /** Stands in for a field that no code sets, if its tag says who does. */
  tagged(owner: Type, name: string): Value | undefined;
  /** The setting that a literal declares, if it is one that binds a variable to a setting. */
  bound(literal: ExprOf<'composite'>, frame: Frame): Value | undefined;
  /** Stands in for a variable whose address is put beside a key, where no write through it is found. */
  keptUnderKey(keeper: CallStep | ExprOf<'composite'>, frame: Frame): Value | undefined;
  /** Stands in for `collection[key]`. */
  index(keyType: Type, key: () => Value, site: Site): Value | undefined;
  /** Stands in for a call, whether or not its code is at hand. */
  intercept(call: Call): Outcome | undefined;
  /** Stands in for a call whose code is not at hand. */
  foreign(call: Call): Outcome | Declaration;
  /** The outcome of calling a function value that is not known, with what it may do besides. */
  unknown(call: Call, outcome: Outcome): Outcome;
  /** Whether a name in another module is worth reading as soon as it is met. */
  isWorthReading(member: Member): boolean;
  /** Told of each place where the code reads a part of something opaque. */
  noticed(value: Value, site: Site, position: Position): void;
}
