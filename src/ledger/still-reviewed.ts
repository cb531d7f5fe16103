import type { LedgerSymbol } from './schema.js';
import { reviewedValues } from './symbols.js';
import { allOf, textFor } from './varying.js';

/** A flag, gate or variable in one environment, as it is now. */
export interface Setting {
  environment: string;
  value: string | undefined;
  /** The environment was promoted or rolled back. */
  returned: boolean;
}

/**
 * A value that was reviewed once may come back with a promotion or a rollback. Where an environment comes to it in any
 * other way, the policy has since been written for another, so it needs a new review.
 * The value that was left last comes last, so that a change can be undone before it is accepted.
 */
export function stillReviewed(previous: LedgerSymbol, settings: readonly Setting[]): string[] {
  const reviewed = reviewedValues(previous);
  const expectedAfter = (before: string | undefined): string[] => {
    if (before === undefined) return allOf(previous.value);
    return reviewed.includes(before) ? [before] : reviewed.slice(-1);
  };
  const changes = settings
    .map((setting) => ({ ...setting, before: textFor(previous.value, setting.environment) }))
    .filter(({ before, value }) => before !== value);
  const hasLapsed = (value: string): boolean =>
    changes.some((each) => each.value === value && !each.returned && !expectedAfter(each.before).includes(value));
  const wasLeft = (value: string): boolean => changes.some(({ before }) => before === value);

  const kept = reviewed.filter((value) => !hasLapsed(value));
  return [...kept.filter((value) => !wasLeft(value)), ...kept.filter(wasLeft)];
}
