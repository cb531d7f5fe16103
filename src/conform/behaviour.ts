// What a policy does with the objects of one mirror. Each is run once, however many environments ask for it.
import { groupBy, remembered, stringAt, valueAt } from '../core/values.js';
import type { KubernetesObject } from '../decision/explore/objects.js';
import type { Admission, Setup } from '../policy/apply.js';
import type { Apply } from '../policy/batches.js';
import { changesBetween, keyOfChanges, pathText, withChanges, type Change } from './changes.js';

/** Objects that need the same name cannot share a run of Kyverno, so only this many of them are tried. */
const MOST_NAMESAKES = 4;
const NAME = ['metadata', 'name'];

export interface Specimen {
  object: KubernetesObject;
  /** Against the base, its serial number aside. */
  changes: Change[];
}

export interface Behaviour extends Admission {
  result: 'error' | 'deny' | 'sets' | 'unchanged';
  /** Kyverno's words for an error or a denial. */
  message?: string;
  /** By JMESPath. `null` is taken away. */
  sets?: Record<string, unknown>;
}

export class Specimens {
  private readonly byChanges = new Map<string, Specimen>();
  readonly behaviours = new Map<Specimen, Behaviour>();

  constructor(
    private readonly apply: Apply,
    readonly setup: Setup,
    readonly base: KubernetesObject,
  ) {}

  /** Kyverno tells objects apart by name, so each gets its own before the controller sees it. */
  of(object: KubernetesObject): Specimen {
    const changes = changesBetween(this.base, object);
    return remembered(this.byChanges, keyOfChanges(changes), () => {
      const name = stringAt(object, ...NAME);
      if (name !== valueAt(this.base, ...NAME)) return { object, changes };
      const numbered = { path: NAME, value: `${name ?? ''}-${this.byChanges.size + 1}` };
      return { object: withChanges(object, [numbered]), changes };
    });
  }

  /** The one with these changes, if it has been made. */
  find(changes: readonly Change[]): Specimen | undefined {
    return this.byChanges.get(keyOfChanges(changes));
  }

  async run(specimens: readonly Specimen[]): Promise<void> {
    const fresh = [...new Set(specimens)].filter((each) => !this.behaviours.has(each));
    const namesakes = [...groupBy(fresh, ({ object }) => valueAt(object, ...NAME)).values()];
    for (let round = 0; round < MOST_NAMESAKES; round += 1) {
      const batch = namesakes.flatMap((group) => group[round] ?? []);
      if (batch.length === 0) return;
      const objects = batch.map(({ object }) => object);
      const admissions = await this.apply(objects);
      for (const [index, specimen] of batch.entries()) {
        const admission = admissions[index];
        if (admission) this.behaviours.set(specimen, behaviourOf(specimen.object, admission));
      }
    }
  }
}

function behaviourOf(object: KubernetesObject, admission: Admission): Behaviour {
  const having = (...results: string[]) => admission.results.find(({ result }) => results.includes(result));
  // An unscored policy warns where another fails.
  const [error, denial] = [having('error'), having('fail', 'warn')];
  if (error) return { ...admission, result: 'error', message: error.message };
  if (denial) return { ...admission, result: 'deny', message: denial.message };
  const changes = admission.object === object ? [] : changesBetween(object, admission.object);
  if (changes.length === 0) return { ...admission, result: 'unchanged' };
  const sets = Object.fromEntries(changes.map(({ path, value }) => [pathText(path), value ?? null]));
  return { ...admission, result: 'sets', sets };
}

/** The same for two objects that the policy treats alike. */
export function gistOf({ result, sets }: Behaviour): string {
  return JSON.stringify([result, sets]);
}

export function hasMatched({ results }: Behaviour): boolean {
  return results.some(({ result }) => result !== 'skip');
}
