import { unique, uniqueBy } from '../core/values.js';
import { Failure, isLiteral, Part, plain, Struct, Unknown, unknownAmong, type Datum } from './data.js';
import type { Situation } from './inputs.js';
import { Interpreter } from './interpreter.js';
import { ordersOf } from './map-order.js';
import { Run, TooManyForks, type Assumption, type Read } from './run.js';
import type { Logic } from './terms.js';

export const UNKNOWN_OUTCOME = 'unknown';
export const ERROR_OUTCOME = 'error';

export const UNKNOWN_PART = '?';

const MOST_RUNS = 2000;
const MOST_SKETCHED_RUNS = 16;

/** One way in which a decision can go. */
export interface Path {
  outcome: string;
  /** In the order in which they were made, repeats included. */
  reads: Read[];
  /** What the open inputs must be for it to go this way. */
  assumptions: Assumption[];
  /** Whether it may also end in another way, which no other path shows. */
  isDoubtful: boolean;
}

export interface Answer {
  /** All that are possible, sorted. With "unknown" among them, there may be others. */
  outcomes: string[];
  paths: Path[];
  /** Why "unknown" is among the outcomes. */
  unknowns: Unknown[];
}

/**
 * The controller's answer in one situation. `variants` are the same decision under other orders of the maps that the
 * source spells out.
 */
export function answerOf(variants: readonly Logic[], situation: Situation): Answer {
  const search = new Search(situation);
  const found = variants.flatMap((logic) => {
    const byOrder: string[][] = [];
    do byOrder.push(search.outcomes(logic, byOrder.length, []));
    while (byOrder.length < ordersOf(search.widestMap));
    return byOrder;
  });
  if (found.some((outcomes) => !isSame(outcomes, found[0] ?? []))) search.unknowns.push(new Unknown('iteration'));
  const unknowns = uniqueBy(search.unknowns, (each) => JSON.stringify(each));
  const outcomes = unique([...found.flat(), ...(unknowns.length > 0 ? [UNKNOWN_OUTCOME] : [])]).sort();
  return { outcomes, paths: search.paths, unknowns };
}

/**
 * An answer to show, and none to judge by: it is for one order of maps, and has UNKNOWN_PART for each part that is not
 * known. `ids` are the given inputs that were read.
 */
export function sketchOf(logic: Logic, situation: Situation): { outcomes: string[]; ids: string[] } {
  const search = new Search(situation, true);
  const outcomes = search.outcomes(logic, 0, []).map((each) => (each === UNKNOWN_OUTCOME ? UNKNOWN_PART : each));
  const isDoubtful = search.paths.some((path) => path.isDoubtful);
  const ids = search.paths.flatMap(({ reads }) => reads.flatMap(({ id }) => id ?? []));
  return { outcomes: unique([...outcomes, ...(isDoubtful ? [UNKNOWN_PART] : [])]), ids: unique(ids) };
}

/** Takes each fork both ways, by running the decision again up to it. */
class Search {
  readonly paths: Path[] = [];
  readonly unknowns: Unknown[] = [];
  widestMap = 0;

  constructor(
    private readonly situation: Situation,
    private readonly isSketch = false,
  ) {}

  /** The outcomes of all runs that start with `ways`. */
  outcomes(logic: Logic, order: number, ways: readonly boolean[]): string[] {
    if (this.paths.length >= (this.isSketch ? MOST_SKETCHED_RUNS : MOST_RUNS))
      return [this.unknown(new Unknown('limit'))];
    const run = new Run(ways, order);
    const outcome = this.outcome(logic, run);
    this.paths.push({ outcome, reads: run.reads, assumptions: run.assumptions, isDoubtful: run.doubts.length > 0 });
    this.unknowns.push(...run.doubts);
    this.widestMap = Math.max(this.widestMap, run.widestMap);
    const taken = run.forks.map((_, index) => ways[index] ?? true);
    return run.forks.slice(ways.length).reduceRight(
      (below, fork, index) => {
        const other = this.outcomes(logic, order, [...taken.slice(0, ways.length + index), false]);
        if ('unknown' in fork && !isSame(below, other)) this.unknowns.push(fork.unknown);
        return unique([...below, ...other]);
      },
      [outcome],
    );
  }

  private outcome(logic: Logic, run: Run): string {
    const interpreter = new Interpreter(logic, this.situation, run);
    const {
      results: [answer],
      fails,
    } = logic;
    try {
      if (fails !== undefined && interpreter.holds(fails)) return ERROR_OUTCOME;
      if (answer === undefined) return fails === undefined ? this.unknown(new Unknown('effect')) : 'ok';
      const value = logic.answerType === 'bool' ? interpreter.holds(answer) : plain(interpreter.value(answer));
      const json = jsonOf(run, value === null ? zeroOf(logic) : value, this.isSketch);
      return typeof json === 'string' ? json : json === null ? 'nil' : JSON.stringify(json);
    } catch (error) {
      if (error instanceof NotKnown) return this.unknown(error.unknown);
      if (error instanceof TooManyForks || error instanceof RangeError) return this.unknown(new Unknown('limit'));
      throw error;
    }
  }

  private unknown(unknown: Unknown): string {
    this.unknowns.push(unknown);
    return UNKNOWN_OUTCOME;
  }
}

class NotKnown extends Error {
  constructor(readonly unknown: Unknown) {
    super(unknown.cause);
  }
}

function jsonOf(run: Run, given: Datum, isSketch: boolean): unknown {
  const datum = run.settled(plain(given));
  if (isLiteral(datum)) return datum;
  if (Array.isArray(datum)) return datum.map((item) => jsonOf(run, item, isSketch));
  if (datum instanceof Failure) return ERROR_OUTCOME;
  if (datum instanceof Part) {
    run.note(datum, 'value');
    return datum.json ?? null;
  }
  if (datum instanceof Struct) {
    const fields = [...datum.fields].map(([name, value]): [string, unknown] => [name, jsonOf(run, value(), isSketch)]);
    return byKey(fields.filter(([, value]) => value));
  }
  if (datum instanceof Map) return byKey([...datum].map(([key, value]) => [String(key), jsonOf(run, value, isSketch)]));
  if (isSketch) return UNKNOWN_PART;
  throw new NotKnown(unknownAmong(datum));
}

function byKey(entries: readonly [string, unknown][]): unknown {
  return Object.fromEntries(entries.toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

function zeroOf({ answerType }: Logic): Datum {
  return answerType === 'string'
    ? ''
    : answerType === 'int' || answerType === 'float' || answerType === 'duration'
      ? 0
      : null;
}

function isSame(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((outcome) => b.includes(outcome));
}
