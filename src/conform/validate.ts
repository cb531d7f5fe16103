// A slip in a mirror must not turn into a row that never applies.
import type { Mirror } from '../config/load.js';
import { CannotRun } from '../core/cannot-run.js';
import type { Place } from '../core/finding.js';
import { unique } from '../core/values.js';
import { closest, listed, quoted } from '../core/words.js';
import { ERROR_OUTCOME, UNKNOWN_OUTCOME } from '../decision/answer.js';
import { givableIds } from '../decision/explore/places.js';
import type { Logic } from '../decision/terms.js';
import type { Setup } from '../policy/apply.js';
import type { Policy } from '../policy/policy.js';
import type { Controller } from './controller.js';
import { decisionsOf, outcomesNamed } from './mirror.js';

export function requireAmong(what: string, name: string, names: readonly string[], place: Place): void {
  if (names.includes(name)) return;
  const meant = closest(name, names);
  const choices = names.length > 0 ? `Choose from ${listed(unique(names))}.` : 'There is none to choose from.';
  throw new CannotRun(
    'invalid-config',
    `There is no ${what} ${quoted(name)}. ${meant ? `Did you mean ${meant}?` : choices}`,
    place,
  );
}

export function requireDecisions(mirror: Mirror, decisions: readonly string[]): void {
  for (const { list, index, scope } of scopesOf(mirror)) {
    for (const name of Object.keys(scope.when))
      requireAmong('decision', name, decisions, mirror.placeOf(list, index, 'when', name));
  }
  if (decisionsOf(mirror).length > 0) return;
  const message = `The mirror ${mirror.name} names no decision, so it compares nothing. Name ${listed(decisions)} under \`when\`.`;
  throw new CannotRun('invalid-config', message, mirror.placeOf('expect'));
}

export function setupFor(mirror: Mirror, policies: readonly Policy[]): Setup {
  const { rule, values, resources, namespaceLabels } = mirror;
  const place = mirror.placeOf('policy');
  requireAmong(
    'policy',
    mirror.policy,
    policies.map(({ name }) => name),
    place,
  );
  const named = policies.filter(({ name }) => name === mirror.policy);
  const [policy] = named;
  if (!policy || unique(named.map(({ document }) => JSON.stringify(document.value))).length > 1) {
    const message = `${listed(named.map(({ file }) => file))} each hold a policy ${quoted(mirror.policy)}. Narrow \`policies\` to one.`;
    throw new CannotRun('invalid-config', message, place);
  }
  if (rule !== undefined) requireAmong('rule', rule, policy.rules, mirror.placeOf('rule'));
  return { policy, rule, values, resources, namespaceLabels };
}

export function requireGivable(mirror: Mirror, controllers: readonly Controller[]): void {
  const ids = unique(controllers.flatMap(({ decisions }) => decisions.flatMap(({ variants }) => givableIds(variants))));
  for (const id of Object.keys(mirror.given)) {
    if (!ids.some((each) => each.startsWith(`${id}.`)))
      requireAmong('setting or lookup', id, ids, mirror.placeOf('given', id));
  }
}

/** `seen` is by decision. An outcome that was not seen may still be one under other settings. */
export function requireOutcomes(
  mirror: Mirror,
  controllers: readonly Controller[],
  seen: (decision: string) => string[],
): void {
  for (const decision of decisionsOf(mirror)) {
    const logics = controllers.flatMap(({ decisions }) =>
      decisions.flatMap(({ name, variants }) => (name === decision ? variants : [])),
    );
    const spelled = new Set(logics.flatMap(spelledIn));
    const outcomes = seen(decision).filter((outcome) => outcome !== UNKNOWN_OUTCOME);
    // An outcome that is worked out, and not spelled in the source, could be anything.
    if (seen(decision).some((outcome) => !spelled.has(outcome))) continue;
    for (const { list, index, scope } of scopesOf(mirror)) {
      for (const outcome of outcomesNamed(scope, decision).filter(
        (each) => !spelled.has(each) && each !== UNKNOWN_OUTCOME,
      ))
        requireAmong(`outcome of ${decision} called`, outcome, outcomes, mirror.placeOf(list, index, 'when', decision));
    }
  }
}

/** The outcomes that a decision might give without working one out. */
function spelledIn({ terms, answerType, fails }: Logic): string[] {
  const failure = fails === undefined ? [] : [ERROR_OUTCOME];
  if (answerType === 'bool') return ['true', 'false', ...failure];
  const texts = terms.map((term) =>
    term.op === 'constant' ? term.value : term.op === 'input' ? term.input.default : null,
  );
  return [...texts.filter((text) => typeof text === 'string'), ...failure];
}

function scopesOf(mirror: Mirror) {
  return (['expect', 'waive'] as const).flatMap((list) => mirror[list].map((scope, index) => ({ list, index, scope })));
}
