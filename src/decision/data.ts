// What a term is worth in one run.
import type { Cause } from './causes.js';
import type { Literal, SourceLine } from './terms.js';

/** `null` is nil, and also the zero value of a type that the source does not tell. */
export type Datum =
  | Literal
  | Datum[]
  | Map<Literal, Datum>
  | Struct
  | Pointer
  | Failure
  | Results
  | Selector
  | Part
  | Open
  | OpenKeyMap
  | Unknown;

export class Struct {
  constructor(
    readonly fields: ReadonlyMap<string, () => Datum>,
    /** Whether a field that is not there is zero. */
    readonly isWhole: boolean,
  ) {}
}

/** A pointer that is not nil. Where it points is not kept, so two cannot be compared. */
export class Pointer {
  constructor(readonly target: Datum) {}
}

export class Failure {
  constructor(readonly reason?: string) {}
}

/** What a call with several results gives. It stands for the first. */
export class Results {
  constructor(readonly all: readonly Datum[]) {}
}

export class Selector {
  constructor(readonly requirements: readonly { key: string; accepts(value: string | undefined): boolean }[]) {}
}

export type Step = string | number;

/** A place in the object, or in the input that `id` names. */
export interface Place {
  id?: string;
  path: readonly Step[];
}

/** A struct, a list or a map inside the object or a given input. It is kept as JSON, so that each read of it is seen. */
export class Part {
  constructor(
    readonly json: unknown,
    readonly place: Place,
  ) {}
}

/** An input that nobody has given, such as what a lookup finds. It may be anything, so each test of it goes both ways. */
export class Open {
  constructor(readonly name: string) {}
}

/** A map whose only key is an open input. No more is known of it than its length and that key. */
export class OpenKeyMap {
  constructor(readonly key: Open) {}
}

export class Unknown {
  constructor(
    readonly cause: Cause | 'input',
    /** The call, the name or the input that is not known. */
    readonly subject?: string,
    readonly at?: SourceLine,
  ) {}
}

export function isLiteral(datum: unknown): datum is Literal {
  return datum === null || ['string', 'number', 'boolean'].includes(typeof datum);
}

/** A call stands for its first result, and a pointer for its target. */
export function plain(datum: Datum): Datum {
  if (datum instanceof Results) return plain(datum.all[0] ?? null);
  return datum instanceof Pointer ? plain(datum.target) : datum;
}

/** The reason for which some arguments give no result: the first that is not known, or else their types. */
export function unknownAmong(...data: Datum[]): Unknown {
  for (const datum of data) {
    if (datum instanceof Unknown) return datum;
    if (datum instanceof Open) return new Unknown('input', datum.name);
    if (datum instanceof OpenKeyMap) return new Unknown('input', datum.key.name);
  }
  return new Unknown('type');
}
