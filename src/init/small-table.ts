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
const MOST_INPUTS = 8;
const ORDINARY = /^(?:[\w./:-]+(?:,[\w./:-]+)*)?$/;

/** The whole table, unless the function is too large to try. */
export function wholeTable(logic: Logic, symbols: readonly InputSymbol[], settings: Settings): Table | undefined {
  if (symbols.length > MOST_INPUTS || logic.terms.length > MOST_TERMS) return undefined;
  const object = smallestObject(kindsOf([logic])[0] ?? ANY_KIND);
  return withOrdinaryValues(tableOf([logic], { ...settings, object }, MOST_CASES));
}

/** Whether it has a few rows, and most of them a known outcome. */
export function isTelling({ rows, isCapped }: Table): boolean {
  const known = rows.filter(({ outcomes }) => outcomes.length > 0 && !outcomes.includes(UNKNOWN_OUTCOME));
  return !isCapped && rows.length > 1 && rows.length <= MOST_ROWS && known.length >= rows.length / 2;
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
