import type { Code } from '../core/codes.js';
import type { Finding } from '../core/finding.js';
import { unique } from '../core/values.js';
import { listed, quoted } from '../core/words.js';
import { isBorrowed } from './borrowed.js';
import { faultIn, idOf, type Comparison } from './expected-objects.js';
import type { Answer } from './kyverno-output.js';
import { effectOf, hasRules, namesOfRule, patchesTargets, type Policy } from './policy.js';
import { generates, questionsOf, type Answers, type Question } from './questions.js';
import { isNamed, isOfKind, labelOf, qualifiedName, resourceOf, type Resource } from './resources.js';
import type { Row } from './row.js';
import { hasTargets, type Suite } from './suites.js';
import { isRuleResult, quote, verdictOn, type Testimony, type Verdict } from './verdict.js';
import { isAtLeast } from './version.js';
import { whyUntestable } from './workarounds.js';

/** A suite that has been run. */
export interface Hearing {
  suite: Suite;
  answers: Answers;
  version: string;
  rejected: ReadonlyMap<Policy, Finding>;
}

export function judgeRows(hearing: Hearing): Comparison[] {
  const { suite, answers } = hearing;
  const resources = answers.resources.map((id) => resourceOf(id, suite));
  return questionsOf(suite).flatMap((question, index) => {
    const { expectation, subject } = question;
    const coversFile = generates(question) || subject.name === undefined;
    const made = answers.made(index);
    return judgeQuestion(hearing, resources, question, index).map((row) => ({ row, expectation, made, coversFile }));
  });
}

export function judgeChecks({ suite, answers }: Hearing): Row[] {
  return suite.checks.map(({ line }, index) => judgeCheck(suite, line, answers.ofCheck(index)));
}

function judgeQuestion(hearing: Hearing, all: readonly Resource[], question: Question, index: number): Row[] {
  const { expectation, subject, policies } = question;
  const { line, policy, rule, result: expected } = expectation;
  const { suite, answers } = hearing;
  const { file } = suite;
  const row = { file, line, policy, policyFile: policies[0]?.file, ...(rule !== '' && { rule }), expected };
  const error = (code: Code, message: string): Finding => ({ code, severity: 'error', message, file, line });
  const resources = all.filter((resource) => isNamed(resource, subject) && isOfKind(resource, subject));

  const untestable = policies[0] && whyUntestable(suite, policies[0], hearing.version, resources.length > 0);

  // The cause is reported, not the symptom.
  const cause =
    policies.map((each) => hearing.rejected.get(each)).find(Boolean) ??
    (policies.length === 0 ? error('test-failed', unknownPolicy(suite, policy)) : undefined) ??
    (untestable === undefined ? undefined : error('row-not-checked', untestable)) ??
    (namesRule(question, hearing.version) ? undefined : error('unknown-rule', unknownRule(question))) ??
    (resources.length === 0 ? error('unknown-resource', unknownResource(suite, question, all)) : undefined);
  if (cause) return [{ ...row, resource: subject.name, evaluated: false, finding: cause }];

  // A row without names also covers other kinds, and a bare name other namespaces, but only where the rule has a result.
  const verdicts = (subject.name === undefined ? coveredWithoutNames(answers, question, all) : resources).map(
    (resource) => ({
      resource,
      ...verdictFor(hearing, question, index, resource),
    }),
  );
  const nameIsAnswered = subject.name !== undefined && verdicts.some(({ actual }) => actual !== undefined);
  return verdicts
    .filter(({ resource, actual }) => actual !== undefined || (isOfKind(resource, subject) && !nameIsAnswered))
    .map(({ resource, failure, ...verdict }) => {
      const claim = `The row expects ${expected || 'no result'} from ${rule || policy} for ${labelOf(resource)}`;
      const finding = failure && error(failure.code, `${claim}, but ${failure.message}`);
      return { ...row, resource: labelOf(resource), ...verdict, ...(finding && { finding }) };
    });
}

function verdictFor({ suite, answers }: Hearing, question: Question, index: number, resource: Resource): Verdict {
  const { expectation } = question;
  const testimony = testimonyOn(answers, question, index, resource);
  const verdict = verdictOn(expectation, testimony);
  const { asWritten, generation } = testimony;
  const foundEqual = expectation.comparesObject && asWritten.some(isRuleResult) && generation?.made !== false;
  if (verdict.failure || !foundEqual) return verdict;
  // An object that a patch has renamed could be any resource's.
  const isOthers = (id: string): boolean => id !== resource.id && answers.resources.includes(id);
  const made = answers.made(index).filter((object) => generation ?? !isOthers(idOf(object)));
  return { ...verdict, failure: faultIn(suite, expectation, made) };
}

/** The expected object of a rule that patches targets is a target's, and never a trigger's. */
function coveredWithoutNames(answers: Answers, question: Question, all: readonly Resource[]): readonly Resource[] {
  const { rule, comparesObject } = question.expectation;
  if (!comparesObject || !question.policies.some((policy) => patchesTargets(policy, rule))) return all;
  const targets = all.filter(({ id }) => answers.patchedTargets.some(({ resource }) => resource === id));
  return targets.some((target) => isOfKind(target, question.subject)) ? targets : all;
}

function testimonyOn(answers: Answers, question: Question, index: number, resource: Resource): Testimony {
  const isTrigger = isOfKind(resource, question.subject);
  const about = (answer: Answer): boolean =>
    answer.resource === resource.id || (isTrigger && isGenerated(answer, answers));
  const asWritten = answers.asWritten(index).filter(about);
  const statusOnly = answers.statusOnly(index).filter(about);
  if (isBorrowed(answers, question, index, resource)) {
    return { asWritten: asWritten.map((answer) => ({ ...answer, reason: 'Excluded', failed: false })), statusOnly: [] };
  }
  if (!generates(question)) return { asWritten, statusOnly };
  const { policy, rule } = question.expectation;
  const isCel = !question.policies.some(hasRules);
  const response = answers.statuses.find(
    (answer) =>
      answer.policy === policy &&
      answer.resource === [resource.namespace, resource.kind, resource.name].join('/') &&
      (answer.rule === rule || isCel),
  );
  const made = [...asWritten, ...statusOnly].some((answer) => isGenerated(answer, answers));
  // A GeneratingPolicy whose match conditions are false passes, where every other type of policy is skipped.
  const isPassedOver = isCel && !made && response?.status === 'pass';
  return { asWritten, statusOnly, generation: { made, status: isPassedOver ? 'skip' : response?.status } };
}

/** An answer about a generated object bears that object's name, and not its trigger's. */
function isGenerated({ resource }: Answer, { resources }: Answers): boolean {
  return resource.startsWith('/') && !resources.includes(resource);
}

/** The suite with one trigger to a row, if a generate row covers several, whose answers cannot be told apart. */
export function withSingleTriggers(suite: Suite, answers: Answers): Suite | undefined {
  const all = answers.resources.map((id) => resourceOf(id, suite));
  const expectations = new Map(suite.expectations.map((expectation) => [expectation, expectation]));
  for (const question of questionsOf(suite).filter(generates)) {
    const { expectation, subject } = question;
    const triggers = all.filter((resource) => isNamed(resource, subject) && isOfKind(resource, subject));
    if (triggers.length < 2) continue;
    const singles = unique(triggers.map(qualifiedName)).map((name) => ({ ...subject, name }));
    const subjects = expectations.get(expectation)?.subjects.flatMap((each) => (each === subject ? singles : each));
    expectations.set(expectation, { ...expectation, subjects: subjects ?? [] });
  }
  const changed = [...expectations].some(([before, after]) => before !== after);
  return changed ? { ...suite, expectations: [...expectations.values()] } : undefined;
}

function namesRule({ policies, expectation: { rule } }: Question, version: string): boolean {
  if (rule === '' && isAtLeast(version, '1.18')) return true;
  return policies.some((policy) => !hasRules(policy) || policy.rules.flatMap(namesOfRule).includes(rule));
}

function unknownPolicy({ policies }: Suite, name: string): string {
  const known = policies.length > 0 ? ` It lists ${listed(unique(policies.map((policy) => policy.name)))}.` : '';
  return `The test lists no policy named ${quoted(name)}.${known} Correct the row, or add the file to \`policies\`.`;
}

function unknownRule({ policies, expectation: { policy, rule } }: Question): string {
  const problem = rule === '' ? 'The row names no rule' : `${policy} has no rule named ${quoted(rule)}`;
  return `${problem}, so the row checks nothing. Name one of its rules: ${listed(policies.flatMap((p) => p.rules))}.`;
}

function unknownResource(suite: Suite, { subject }: Question, all: readonly Resource[]): string {
  const wanted = `${subject.kind || 'resource'}${subject.name === undefined ? '' : ` named ${quoted(subject.name)}`}`;
  const namesakes = all.filter((resource) => isNamed(resource, subject));
  const others = namesakes.length > 0 ? namesakes : all;
  const known = others.length > 0 ? ` It has ${listed(others.map(labelOf), 5)}.` : '';
  const remedy = namesakes.length > 0 ? "Correct the row's `kind`" : 'Correct the name, or add the resource';
  const targets = hasTargets(suite) ? ' A target counts only once a rule has changed it.' : '';
  return `The test has no ${wanted}.${known}${targets} ${remedy}.`;
}

function judgeCheck({ file, policies }: Suite, line: number, answers: readonly Answer[]): Row {
  const failed = answers.find((answer) => answer.failed);
  const policy = (failed ?? answers[0])?.policy ?? '';
  const policyFile = policies.find(({ name }) => name === policy)?.file;
  const row = { file, line, policy, policyFile, expected: 'check', evaluated: answers.length > 0 };
  if (row.evaluated && !failed) return row;
  const message = failed
    ? `The check fails for ${failed.resource}. Correct the policy or the check.${quote(failed.reason)}`
    : 'The check selects no result, or asserts nothing, so Kyverno left it out. Correct its `match`.';
  return {
    ...row,
    finding: { code: failed ? 'test-failed' : 'row-not-checked', severity: 'error', message, file, line },
  };
}

/** Rows that hold, but would also hold if the rule made the wrong object. */
export function weakRows(suite: Suite, rows: readonly Row[]): Finding[] {
  return questionsOf(suite).flatMap(({ expectation: { line, rule, result, comparesObject }, policies: [policy] }) => {
    const effect = policy && effectOf(policy, rule);
    if (!effect || comparesObject || result !== 'pass') return [];
    if (!rows.some((row) => row.line === line && !row.finding)) return [];
    const field = effect === 'mutate' ? 'patchedResources' : 'generatedResource';
    const message = `The row checks that the rule ran, and not the object that it made. Add \`${field}\`.`;
    return [{ code: 'no-expected-object', severity: 'warning', message, file: suite.file, line }];
  });
}
