// The library calls that have a meaning. Any other gives `unknown`.
import { own } from '../../core/values.js';
import { itemsOf } from '../containers.js';
import { Failure, isLiteral, Unknown, type Datum } from '../data.js';
import { Run } from '../run.js';
import { compareText } from '../scalars.js';
import type { Literal } from '../terms.js';
import { scalar, type Model, type Models } from './model.js';
import { NUMBERS } from './numbers.js';
import { SELECTOR_FUNCTIONS, SELECTOR_METHODS } from './selectors.js';
import { STRINGS } from './strings.js';

const TIMESTAMP = /^[1-9]\d{3}-\d\d-\d\dT/;

function sorted([list = null]: readonly Datum[], run: Run): Datum[] | undefined {
  const items = itemsOf(run, list);
  if (items instanceof Unknown) return undefined;
  if (items.every((item) => typeof item === 'number')) return items.toSorted((a, b) => a - b);
  return items.every((item) => typeof item === 'string') ? items.toSorted(compareText) : undefined;
}

function hasReason(reason: string): Model {
  return {
    apply: ([error]) => (error === null ? false : error instanceof Failure ? error.reason === reason : undefined),
  };
}

const FUNCTIONS: Models = {
  ...STRINGS,
  ...NUMBERS,
  ...SELECTOR_FUNCTIONS,
  'slices.Sorted': { apply: sorted },
  'slices.IsSorted': {
    apply(args, run) {
      const items = itemsOf(run, args[0] ?? null);
      return items instanceof Unknown ? items : sorted(args, run)?.every((item, index) => item === items[index]);
    },
  },
  'errors.IsNotFound': hasReason('NotFound'),
  'errors.IsAlreadyExists': hasReason('AlreadyExists'),
  'errors.IsConflict': hasReason('Conflict'),
  'admission.Allowed': { apply: () => 'allowed' },
  'admission.Denied': { apply: () => 'denied' },
  'admission.Errored': { apply: () => 'error' },
  'admission.ValidationResponse': {
    apply: ([isAllowed]) => (typeof isAllowed === 'boolean' ? (isAllowed ? 'allowed' : 'denied') : undefined),
  },
};

/** A method is known by the value that it is called on, since the source seldom tells that value's type. */
const METHODS: Models = {
  ...SELECTOR_METHODS,
  IsZero: scalar('s', (time) => time === '' || (TIMESTAMP.test(time) ? false : undefined), ['2024-01-01T00:00:00Z']),
};

export function modelOf(op: 'call' | 'method', name: string): Model | undefined {
  return own(op === 'call' ? FUNCTIONS : METHODS, name);
}

/** What a function gives for constants, where that is a constant or a list of them. */
export function foldCall(name: string, args: readonly Literal[]): Literal | Literal[] | undefined {
  const result = modelOf('call', name)?.apply(args, new Run([], 0));
  if (Array.isArray(result)) return result.every(isLiteral) ? result : undefined;
  return isLiteral(result) ? result : undefined;
}
