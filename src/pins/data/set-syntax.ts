import { CannotRun } from '../../core/cannot-run.js';
import type { Path } from '../../yaml/nodes.js';
import { Scalar, type Data } from './data.js';

const MAX_INDEX = 65_536;
const MAX_STEPS = 100;

function unescape(text: string): string {
  return text.replace(/\\(.)/gs, '$1');
}

/** The left side of Helm's `--set`: `a.b[0].c`, with `\.` for a dot in a key. */
export function parsePath(name: string): Path {
  const path = Array.from(name.matchAll(/\[(\d+)\]|((?:\\.|[^.[\\])+)/gs), ([, index, key = '']) =>
    index === undefined ? unescape(key) : Number(index),
  );
  if (path.length > MAX_STEPS || path.some((step) => typeof step === 'number' && step > MAX_INDEX)) {
    const message = `${name.slice(0, 80)} has more than ${MAX_STEPS} steps or an index above ${MAX_INDEX}. Correct it.`;
    throw new CannotRun('limit-exceeded', message);
  }
  return path;
}

/** The right side: `{a,b}` is a list. `--set` knows booleans, null and integers, and `--set-string` only text. */
export function parseSetValue(written: Scalar, asString: boolean): Data {
  const typed = (text: string): Scalar => (asString ? written.with(text) : typedValue(written.with(text)));
  const text = written.value === null ? 'null' : typeof written.value === 'boolean' ? `${written.value}` : written.text;
  const list = /^\{(.*)\}$/s.exec(text)?.[1];
  return list === undefined ? typed(unescape(text)) : list.split(/(?<!\\),/).map((item) => typed(unescape(item)));
}

function typedValue(scalar: Scalar): Scalar {
  const { text } = scalar;
  const word = text.toLowerCase();
  if (word === 'true' || word === 'false') return scalar.with(word === 'true');
  if (word === 'null') return scalar.with(null);
  return /^(?:0|[1-9]\d*|[-+]\d+)$/.test(text) && Number.isSafeInteger(Number(text))
    ? scalar.with(Number(text))
    : scalar;
}
