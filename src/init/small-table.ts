// The table that is shown with a proposal, where a function has one that can be read at a glance.
import { UNKNOWN_OUTCOME } from '../decision/answer.js';
import { smallestObject } from '../decision/explore/objects.js';
import { ANY_KIND, kindsOf } from '../decision/explore/places.js';
import { tableOf, type Row, type Table } from '../decision/explore/table.js';
import type { Settings } from '../decision/inputs.js';
import type { Logic } from '../decision/terms.js';
import type { InputSymbol } from '../derive/types.js';

const MOST_CASES = 100;
const MOST_ROWS = 8;
/** Past these, a search takes longer than the derivation and ends in no small table. */
const MOST_TERMS = 1500;
const MOST_INPUTS = 12;
const ORDINARY = /^(?:[\w./:-]+(?:,[\w./:-]+)*)?$/;

/** The whole table where that is small, and otherwise that of an object with nothing but the inputs in `used`. */
export function smallTable(
  variants: Logic[],
  symbols: readonly InputSymbol[],
  isUsed: (id: string) => boolean,
  settings: Settings,
): Table | undefined {
  if (symbols.length > MOST_INPUTS || variants.some(({ terms }) => terms.length > MOST_TERMS)) return undefined;
  const kind = kindsOf(variants)[0] ?? ANY_KIND;
  const start = { ...settings, object: smallestObject(kind) };
  const whole = withOrdinaryValues(tableOf(variants, start, MOST_CASES));
  if (!whole.isCapped && whole.rows.length <= MOST_ROWS) return whole;
  const absent = [...whole.inputs, ...symbols.map(({ id }) => id)]
    .filter((id) => (/^(?:annotation|label):[^*]*$/.test(id) || id.startsWith(`field:${kind}.`)) && !isUsed(id))
    .map((id) => [id.replace(/\[.*/, ''), null] as const);
  if (absent.length === 0) return whole;
  const given = { ...Object.fromEntries(absent), ...settings.given };
  return withOrdinaryValues(tableOf(variants, { ...start, given }, MOST_CASES));
}

/** Whether most of its rows have a known outcome, and not all the same one. */
export function isTelling({ rows }: Table): boolean {
  const known = rows.filter(({ outcomes }) => outcomes.length > 0 && !outcomes.includes(UNKNOWN_OUTCOME));
  return rows.length > 1 && known.length >= rows.length / 2;
}

/** Samples with stray spaces and line breaks are there to test a policy, and would crowd out the rest. */
function withOrdinaryValues(table: Table): Table {
  const ordinary = (row: Row): Row[] => {
    const when = row.when.map((test) =>
      'oneOf' in test && test.input in table.sampled
        ? { ...test, oneOf: test.oneOf.filter((value) => typeof value !== 'string' || ORDINARY.test(value)) }
        : test,
    );
    return when.some((test) => 'oneOf' in test && test.oneOf.length === 0) ? [] : [{ ...row, when }];
  };
  return { ...table, rows: table.rows.flatMap(ordinary) };
}
