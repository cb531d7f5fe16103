// Inputs that the ledger marks `unread` are held still, and each is then let go to show what that costs.
import type { Mirror } from '../config/load.js';
import { withinTime } from '../core/query.js';
import { unique } from '../core/values.js';
import { isLiteral, type Step } from '../decision/data.js';
import { Enumeration } from '../decision/explore/enumerate.js';
import { grownValueAt, type KubernetesObject } from '../decision/explore/objects.js';
import { isSetting, parseId } from '../ledger/symbols.js';
import { answersFor, waysOf, type Controller } from './controller.js';

const MOST_CASES = 300;
const MOST_CANDIDATES = 6;

/** A setting has its rendered value whatever its status, and what is given stays so. */
export function unreadIn({ statuses, given = {} }: Controller): string[] {
  const isHeld = (id: string): boolean => !isSetting(parseId(id).kind) && !Object.hasOwn(given, id);
  return [...statuses].flatMap(([id, status]) => (status === 'unread' && isHeld(id) ? id : []));
}

/** They are absent, unless the base has them. */
export function holding(controller: Controller, ids: readonly string[], base: KubernetesObject): Controller {
  const held = ids.map((id): [string, unknown] => {
    const path = pathOf(id, String(base.kind));
    const present = path && grownValueAt(base, path);
    return [id, isLiteral(present) ? present : null];
  });
  return { ...controller, given: { ...Object.fromEntries(held), ...controller.given } };
}

function pathOf(id: string, kind: string): Step[] | undefined {
  const { kind: sort, name } = parseId(id);
  if (sort === 'annotation' || sort === 'label') return ['metadata', `${sort}s`, name];
  const [root, ...steps] = name.split('.');
  if (sort !== 'field' || root !== kind) return undefined;
  return steps.flatMap((step) => (step.endsWith(']') ? [step.replace(/\[.*/, ''), 0] : step));
}

/** A few objects for which the mirror asks something else once the input is `released`. */
export function costlyObjects(
  mirror: Mirror,
  held: Controller,
  released: Controller,
  base: KubernetesObject,
): KubernetesObject[] {
  const { decisions, given, open } = released;
  const variants = decisions.map((each) => each.variants);
  const enumeration = new Enumeration(variants, { object: base, given, open }, { mostCases: MOST_CASES });
  const found: KubernetesObject[] = [];
  for (const { situation, choices, answers } of enumeration) {
    const unheld = choices.filter(
      ({ variable }) => !Object.hasOwn(held.given ?? {}, variable.id.replace(/\[\d+\]/g, '[]')),
    );
    const isOpen = answers.some(({ outcomes }) => outcomes.length > 1);
    if (unheld.length === choices.length && !isOpen) continue;
    const without = enumeration.domains.situationOf(unheld).object;
    const answersWithout = answersFor(held, without);
    const rows = withinTime(mirror.name, () =>
      [...waysOf(mirror, released, situation.object, answers), ...waysOf(mirror, held, without, answersWithout)].map(
        ({ row }) => row,
      ),
    );
    const asked = unique(
      rows.flatMap((row) => mirror.expect[row ?? -1] ?? []).filter(({ result }) => result !== 'any'),
    );
    if (asked.length > 1 && found.push(situation.object) === MOST_CANDIDATES) break;
  }
  return found;
}
