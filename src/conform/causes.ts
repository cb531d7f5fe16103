// Many objects disagree for one reason. This finds the reasons, and a smallest object for each.
import type { Mirror } from '../config/load.js';
import { groupBy, unique, valueAt } from '../core/values.js';
import { isValid } from './base.js';
import type { Specimens } from './behaviour.js';
import { pathText, withChanges, type Change } from './changes.js';
import { questionsFor, trialsOf, type Trial } from './trials.js';

/** Up to this many changes, every subset is tried at once. With more, each is left out in turn. */
const MOST_FOR_SUBSETS = 5;
const MOST_ROUNDS = 6;

export interface Cause {
  smallest: Trial;
  /** All that were put down to it. */
  trials: Trial[];
}

export function bySize(a: Trial, b: Trial): number {
  return a.specimen.changes.length - b.specimen.changes.length;
}

/** What was asked, and what went wrong. A value that only repeats a part of the object tells nothing. */
function symptomOf({ way, specimen, behaviour: { result, sets = {} } }: Trial): string {
  const parts = [valueAt(specimen.object, 'metadata', 'name'), ...specimen.changes.map(({ value }) => value)];
  const isEcho = (value: unknown): boolean =>
    parts.some(
      (part) => value === part || (typeof part === 'string' && part.length > 3 && String(value).includes(part)),
    );
  return JSON.stringify([
    way.row,
    result,
    Object.entries(sets).map(([path, value]) => (isEcho(value) ? path : [path, value])),
  ]);
}

function wayOf({ way: { row, outcomes } }: Trial): string {
  return JSON.stringify([row, outcomes]);
}

/** Objects share a cause if they share a symptom, and have or lack the input that best tells them from those that agree. */
export function causesOf(trials: readonly Trial[]): Cause[] {
  const values = new Map(
    trials.map((trial) => [
      trial,
      new Map(trial.specimen.changes.map(({ path, value }) => [pathText(path), JSON.stringify(value)])),
    ]),
  );
  const paths = unique([...values.values()].flatMap((each) => [...each.keys()]));
  const disagreeing = trials.filter(({ verdict }) => verdict === 'disagrees').sort(bySize);
  const causes: Cause[] = [];
  for (const group of groupBy(disagreeing, symptomOf).values()) {
    const ways = new Set(group.map(wayOf));
    const agreeing = trials.filter((trial) => trial.verdict === 'agrees' && ways.has(wayOf(trial)));
    for (let left: Trial[] = group; left[0];) {
      const [smallest] = left;
      const isLike = (path: string) => (trial: Trial) =>
        values.get(trial)?.get(path) === values.get(smallest)?.get(path);
      const scoreOf = (path: string): number => {
        const [wrong = 0, right = 0] = [left, agreeing].map((some) => some.filter(isLike(path)).length);
        return wrong * (wrong / (wrong + right)) ** 2;
      };
      const [blamed = ''] = paths.map((path) => [path, scoreOf(path)] as const).sort((a, b) => b[1] - a[1])[0] ?? [];
      const shares = (trial: Trial): boolean =>
        agreeing.length === 0 || values.get(trial)?.has(blamed) === values.get(smallest)?.has(blamed);
      causes.push({ smallest, trials: left.filter(shares) });
      left = left.filter((trial) => !shares(trial));
    }
  }
  return causes.sort((a, b) => bySize(a.smallest, b.smallest));
}

/** Takes changes back for as long as the same thing goes wrong. All causes share each run of Kyverno. */
export async function shrunk(mirror: Mirror, causes: readonly Cause[], specimens: Specimens): Promise<Cause[]> {
  const current = causes.map((cause) => ({ ...cause }));
  let open = current;
  for (let round = 0; round < MOST_ROUNDS && open.length > 0; round += 1) {
    const candidates = open.map(({ smallest: { controller, specimen } }) => {
      const objects = lesser(specimen.changes).map((changes) => withChanges(specimens.base, changes));
      return questionsFor(
        mirror,
        controller,
        objects.filter(isValid).map((object) => specimens.of(object)),
      );
    });
    await specimens.run(candidates.flat().map(({ specimen }) => specimen));
    open = open.filter((cause, index) => {
      const { smallest } = cause;
      const [better] = trialsOf(mirror, candidates[index] ?? [], specimens)
        .filter(
          (trial) =>
            trial.verdict === 'disagrees' && symptomOf(trial) === symptomOf(smallest) && bySize(trial, smallest) < 0,
        )
        .sort(bySize);
      cause.smallest = better ?? smallest;
      return better !== undefined;
    });
  }
  const merged = groupBy(current, ({ smallest }) => smallest.specimen).values();
  return [...merged].map((group) => ({ smallest: group[0].smallest, trials: group.flatMap(({ trials }) => trials) }));
}

function lesser(changes: readonly Change[]): Change[][] {
  if (changes.length > MOST_FOR_SUBSETS) return changes.map((left) => changes.filter((each) => each !== left));
  return Array.from({ length: 2 ** changes.length - 1 }, (_, bits) =>
    changes.filter((_, index) => bits & (1 << index)),
  );
}
