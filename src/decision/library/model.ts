import { unknownAmong, type Datum } from '../data.js';
import type { Run } from '../run.js';

/** What a library function computes. */
export interface Model {
  /** Undefined for arguments that it has no answer for. */
  apply(args: readonly Datum[], run: Run): Datum | undefined;
  /** Texts that lie on either side of what it accepts, for its first argument. */
  samples?: readonly string[];
}

export type Models = Readonly<Record<string, Model>>;

interface Scalars {
  s: string;
  n: number;
}

type Arguments<Signature extends string> = Signature extends `${infer Head extends keyof Scalars}${infer Tail}`
  ? [Scalars[Head], ...Arguments<Tail>]
  : [];

/** A function of strings and numbers. Its signature has `s` or `n` for each. */
export function scalar<const Signature extends string>(
  signature: Signature,
  compute: (...args: Arguments<Signature>) => Datum | undefined,
  samples?: readonly string[],
): Model {
  return {
    samples,
    apply(given) {
      const args = given.map((arg, index) => arg ?? (signature[index] === 's' ? '' : 0));
      const fits =
        args.length === signature.length && args.every((arg, index) => (typeof arg).startsWith(signature[index] ?? ''));
      return fits ? compute(...(args as Arguments<Signature>)) : unknownAmong(...args);
    },
  };
}
