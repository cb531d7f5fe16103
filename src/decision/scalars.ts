// Comparison, arithmetic and text.
import { hasRound } from './containers.js';
import { Failure, isLiteral, Open, Part, plain, Pointer, Results, Unknown, unknownAmong, type Datum } from './data.js';
import type { Run } from './run.js';
import type { Arithmetic, Literal } from './terms.js';

const bitwise =
  (operate: (a: bigint, b: bigint) => bigint) =>
  (a: number, b: number): number =>
    Number.isInteger(a) && Number.isInteger(b) ? Number(operate(BigInt(a), BigInt(b))) : NaN;

const ARITHMETIC: Readonly<Record<Arithmetic, (a: number, b: number) => number>> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  quotient: (a, b) => (Number.isInteger(a) && Number.isInteger(b) ? Math.trunc(a / b) : a / b),
  remainder: (a, b) => a % b,
  shiftLeft: (a, b) => (b < 0 ? NaN : a * 2 ** b),
  shiftRight: (a, b) => (b < 0 ? NaN : Math.floor(a / 2 ** b)),
  bitAnd: bitwise((a, b) => a & b),
  bitOr: bitwise((a, b) => a | b),
  bitXor: bitwise((a, b) => a ^ b),
  bitClear: bitwise((a, b) => a & ~b),
};

export function calculate(operator: Arithmetic, left: Datum, right: Datum): Datum {
  const [a, b] = [left ?? 0, right ?? 0];
  if (typeof a !== 'number' || typeof b !== 'number') return unknownAmong(a, b);
  const result = ARITHMETIC[operator](a, b);
  if (!Number.isFinite(result)) return new Unknown('panic');
  // Adding zero turns -0 into 0.
  return Math.abs(result) > Number.MAX_SAFE_INTEGER ? new Unknown('limit') : result + 0;
}

export function isNil(run: Run, datum: Datum): Datum {
  if (datum instanceof Results) return isNil(run, datum.all[0] ?? null);
  // A lookup that lists things lists no nil.
  if (datum instanceof Open) return !/^lookup:[^[]*\[\d+\]$/.test(datum.name) && run.equals(datum, null);
  if (datum instanceof Unknown) return datum;
  if (!(datum instanceof Part)) return isLiteral(datum) && !datum;
  if (datum.place.path.length > 0) run.note(datum, 'value');
  return datum.json === undefined;
}

export function isEmpty(run: Run, datum: Datum): Datum {
  const some = hasRound(run, datum, 0);
  return typeof some === 'boolean' ? !some : some;
}

export function equal(run: Run, first: Datum, second: Datum): Datum {
  if (first instanceof Pointer && second instanceof Pointer) return new Unknown('address');
  const [left, right] = [run.settled(plain(first)), run.settled(plain(second))];
  if (left instanceof Open && isLiteral(right)) return run.equals(left, right);
  if (right instanceof Open && isLiteral(left)) return run.equals(right, left);
  if (left === null || right === null) return isNil(run, left ?? right);
  if (left instanceof Failure && right instanceof Failure) return new Unknown('address');
  return isLiteral(left) && typeof left === typeof right ? left === right : unknownAmong(left, right);
}

export function less(left: Datum, right: Datum): Datum {
  const zero = typeof (left ?? right) === 'string' ? '' : 0;
  const [a, b] = [left ?? zero, right ?? zero];
  if (typeof a === 'string' && typeof b === 'string') return compareText(a, b) < 0;
  return typeof a === 'number' && typeof b === 'number' ? a < b : unknownAmong(a, b);
}

/** By bytes, as Go does. JavaScript's own order differs beyond the first 65,536 characters. */
export function compareText(a: string, b: string): number {
  const [left, right] = [Array.from(a), Array.from(b)];
  const at = left.findIndex((character, index) => character !== right[index]);
  return Math.sign(
    at < 0 ? left.length - right.length : (left[at]?.codePointAt(0) ?? 0) - (right[at]?.codePointAt(0) ?? -1),
  );
}

export function concat(parts: readonly Datum[]): Datum {
  const isPrinted = (part: Datum): part is Literal =>
    isLiteral(part) && (typeof part !== 'number' || Number.isInteger(part));
  return parts.every(isPrinted) ? parts.map((part) => String(part ?? '')).join('') : unknownAmong(...parts);
}

/** One verb of `fmt`. */
export function format(datum: Datum, verb: Datum): Datum {
  if (datum === null && (verb === '%d' || verb === '%t')) return verb === '%d' ? '0' : 'false';
  if (typeof datum === 'string' && verb === '%q' && /^[ -~]*$/.test(datum)) return JSON.stringify(datum);
  if (typeof datum === 'boolean' && (verb === '%t' || verb === '%v')) return String(datum);
  if (typeof datum === 'number' && Number.isInteger(datum) && (verb === '%d' || verb === '%v')) return String(datum);
  return typeof datum === 'string' && (verb === '%s' || verb === '%v') ? datum : unknownAmong(datum);
}
