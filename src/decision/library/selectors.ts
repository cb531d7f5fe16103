// Label selectors, as k8s.io/apimachinery validates and matches them.
import { isRecord } from '../../core/values.js';
import { get, has } from '../containers.js';
import { Failure, Part, Results, Selector, type Datum } from '../data.js';
import type { Run } from '../run.js';
import type { Models } from './model.js';

type Requirement = Selector['requirements'][number];

const NAME = /^[A-Za-z\d](?:[\w.-]{0,61}[A-Za-z\d])?$/;
const DOMAIN_LABEL = /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/;
const NOTHING = new Selector([{ key: '', accepts: () => false }]);

export function isLabelKey(key: string): boolean {
  const [name = '', prefix, more] = key.split('/').reverse();
  const isDomain =
    prefix === undefined || (prefix.length <= 253 && prefix.split('.').every((each) => DOMAIN_LABEL.test(each)));
  return more === undefined && isDomain && NAME.test(name);
}

export function isLabelValue(value: unknown): boolean {
  return value === '' || (typeof value === 'string' && NAME.test(value));
}

function requirement(key: unknown, operator: unknown, values: unknown): Requirement | undefined {
  if (typeof key !== 'string' || !isLabelKey(key) || !Array.isArray(values) || !values.every(isLabelValue))
    return undefined;
  if (operator === 'In' || operator === 'NotIn')
    return values.length > 0 ? { key, accepts: (value) => values.includes(value) === (operator === 'In') } : undefined;
  const isPresence = (operator === 'Exists' || operator === 'DoesNotExist') && values.length === 0;
  return isPresence ? { key, accepts: (value) => (value !== undefined) === (operator === 'Exists') } : undefined;
}

function fromLabelSelector([given]: readonly Datum[], run: Run): Datum | undefined {
  if (given instanceof Part) run.note(given, 'value');
  if (given === null || (given instanceof Part && given.json === undefined)) return new Results([NOTHING, null]);
  if (!(given instanceof Part) || !isRecord(given.json)) return undefined;
  const [labels, expressions] = [given.json.matchLabels ?? {}, given.json.matchExpressions ?? []];
  if (!isRecord(labels) || !Array.isArray(expressions) || !expressions.every(isRecord)) return undefined;
  const all = [
    ...Object.entries(labels).map(([key, value]) => requirement(key, 'In', [value])),
    ...expressions.map(({ key, operator, values }) => requirement(key, operator, values ?? [])),
  ];
  return new Results(all.every((each) => each !== undefined) ? [new Selector(all), null] : [null, new Failure()]);
}

function matches([selector, labels = null]: readonly Datum[], run: Run): Datum | undefined {
  if (!(selector instanceof Selector)) return undefined;
  if (selector === NOTHING) return false;
  for (const each of selector.requirements) {
    const isThere = has(run, labels, each.key);
    const value = isThere === true ? run.settled(get(run, labels, each.key)) : undefined;
    if (typeof isThere !== 'boolean' || (value !== undefined && typeof value !== 'string')) return undefined;
    if (!each.accepts(value)) return false;
  }
  return true;
}

export const SELECTOR_FUNCTIONS: Models = {
  'k8s.io/apimachinery/pkg/apis/meta/v1.LabelSelectorAsSelector': { apply: fromLabelSelector },
};

export const SELECTOR_METHODS: Models = {
  Matches: { apply: matches },
  Empty: { apply: ([selector]) => (selector instanceof Selector ? selector.requirements.length === 0 : undefined) },
};
