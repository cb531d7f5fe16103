import { stringAt } from '../core/values.js';
import type { Answer } from './kyverno-output.js';
import type { Answers, Question } from './questions.js';
import type { Resource } from './resources.js';
import { isRuleResult } from './verdict.js';

/** Whether what Kyverno tells a row about a resource is the result of another rule than the row's. */
export function isBorrowed(answers: Answers, question: Question, index: number, resource: Resource): boolean {
  return isOthersTarget(answers, index, resource) || isNamesakes(question, resource);
}

/**
 * Every row is told of a patched target, whichever policy and rule it names. The rule that did patch it says so
 * once more, in the same words, under its trigger.
 */
function isOthersTarget(answers: Answers, index: number, { id }: Resource): boolean {
  const messages = answers.patchedTargets.filter(({ resource }) => resource === id).map(({ message }) => message);
  const about = (answer: Answer): boolean => answer.resource === id || messages.includes(answer.message);
  const told = answers.everywhere(index).filter(isRuleResult).filter(about);
  return messages.length > 0 && told.length <= answers.patchedTargets.filter(about).length;
}

/** Kyverno drops the namespace from `team-a/owner`, and so answers with the result of `team-b/owner`. */
function isNamesakes({ expectation: { namespace }, policies }: Question, resource: Resource): boolean {
  const homes = policies.map(({ document }) => stringAt(document.value, 'metadata', 'namespace'));
  return namespace !== '' && namespace !== resource.namespace && homes.length > 1 && homes.includes(namespace);
}
