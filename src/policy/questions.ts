import { groupBy } from '../core/values.js';
import type { Answer } from './kyverno-output.js';
import { effectOf, hasRules, type Policy } from './policy.js';
import type { Suite } from './suites.js';
import { OBJECT_FIELDS, type Expectation, type Subject } from './test-file.js';
import { isAtLeast } from './version.js';

// Kyverno's output does not say which row it answers, and leaves much out. So it is given another test than the
// author's, with one resource to a row and some probes. It matches a row's policy by the last segment and prints
// the whole name, which makes `tag/name` a way to tell the answers apart.

/** One row, about one of the resources that it names. */
export interface Question {
  expectation: Expectation;
  subject: Subject;
  /** The listed policies of that name. */
  policies: Policy[];
}

export interface Answers {
  /** To the row as its author wrote it. */
  asWritten(question: number): Answer[];
  /** To the row without its expected object and with its policy's type, either of which can hide the status. */
  statusOnly(question: number): Answer[];
  /** The same, about every resource. Asked only where the test has targets. */
  everywhere(question: number): Answer[];
  ofPolicy(policy: number): Answer[];
  ofCheck(check: number): Answer[];
  /** Every resource that the engine loaded, and every target that it patched. */
  resources: string[];
  /** What every row is told of the targets that some rule patched. */
  patchedTargets: Answer[];
  /** The result of every rule that matched, where the test has generate rows and Kyverno still has `checks`. */
  statuses: (Answer & { status: string })[];
}

const TYPE_FLAG = /^is(?:(?:Validating|Mutating)(?:Admission)?|Generating|Deleting|ImageValidating)Policy$/i;
const NOTHING = 'pinledger-probe';
/** A check that fails for every rule that ran, and so tells its status. It also marks where another check ends. */
const marker = (index: number): object => ({ assert: { status: `${NOTHING}-${index}` } });
const MARKED = new RegExp(String.raw`^status: Invalid value: "(\w+)": Expected value: "${NOTHING}-(\d+)"$`);

export function questionsOf({ expectations, policies }: Suite): Question[] {
  const byName = groupBy(policies, ({ name }) => name);
  return expectations.flatMap((expectation) =>
    expectation.subjects.map((subject) => ({ expectation, subject, policies: byName.get(expectation.policy) ?? [] })),
  );
}

export function generates({ policies, expectation }: Question): boolean {
  return policies.some((policy) => effectOf(policy, expectation.rule) === 'generate');
}

/** The test document that Kyverno is given. */
export async function testToRun(suite: Suite, version: Promise<string>): Promise<object> {
  const questions = questionsOf(suite);
  const hasTargets = suite.references.some(({ field }) => field === 'targetResources');
  const probe = (policy: string): object => ({ policy, rule: NOTHING, result: 'skip' });
  const results = [
    // From 1.19 on, a clone's source is found only through the policy's plain name.
    ...suite.expectations.filter(({ fields }) => fields.cloneSourceResource).map(({ fields }) => fields),
    ...questions.flatMap((question, index) => rowsFor(question, index, hasTargets)),
    ...suite.policies.map(({ name }, index) => probe(`#p${index}/${name}`)),
    probe(`#all/${NOTHING}`),
  ];
  const checks = suite.checks.flatMap(({ fields }, index) => [fields, marker(index)]);
  if (checks.length === 0 && questions.some(generates) && !isAtLeast(await version, '1.19')) checks.push(marker(0));
  return { ...suite.fields, results, ...(checks.length > 0 && { checks }) };
}

function rowsFor({ expectation, subject, policies }: Question, index: number, hasTargets: boolean): object[] {
  const { fields, comparesObject } = expectation;
  const without = (row: object, dropped: (field: string) => boolean): object =>
    Object.fromEntries(Object.entries(row).filter(([field]) => !dropped(field)));
  const tagged = (tag: string, row: object): object => ({ ...row, policy: `#${tag}${index}/${expectation.policy}` });

  const resources = subject.name === undefined ? undefined : [subject.name];
  const row = { ...fields, resources, resourceSpecs: undefined };
  // With a type flag, Kyverno takes any rule's result for the named rule's. Without one, it may find no CEL result.
  const flag = policies[0] && typeFlag(policies[0]);
  const written = policies.every(hasRules) ? without(row, (field) => TYPE_FLAG.test(field)) : row;
  const typed = flag === undefined ? written : { ...written, [flag]: true };
  const statusOnly = without(typed, (field) => OBJECT_FIELDS.includes(field));
  return [
    tagged('r', comparesObject ? typed : written),
    ...(comparesObject || (flag !== undefined && fields[flag] !== true) ? [tagged('s', statusOnly)] : []),
    ...(hasTargets ? [tagged('e', { ...statusOnly, resources: undefined })] : []),
  ];
}

function typeFlag(policy: Policy): string | undefined {
  return hasRules(policy) || policy.kind.includes('Cleanup') ? undefined : `is${policy.kind.replace('Namespaced', '')}`;
}

export function sortAnswers(answers: readonly Answer[]): Answers {
  const byTag = groupBy(answers, ({ policy }) => policy.split('/')[0]);
  const tagged = (tag: string): Answer[] => byTag.get(`#${tag}`) ?? [];
  const checks: Answer[][] = [];
  const statuses: Answers['statuses'] = [];
  let current = 0;
  for (const answer of answers.slice(answers.findLastIndex(({ policy }) => policy.startsWith('#all/')) + 1)) {
    const [, status, index] = MARKED.exec(answer.reason) ?? [];
    if (status === undefined) (checks[current] ??= []).push(answer);
    else current = Number(index) + 1;
    if (status !== undefined && index === '0') statuses.push({ ...answer, status });
  }
  return {
    asWritten: (question) => tagged(`r${question}`),
    statusOnly: (question) => tagged(`s${question}`),
    everywhere: (question) => tagged(`e${question}`),
    ofPolicy: (policy) => tagged(`p${policy}`),
    ofCheck: (check) => checks[check] ?? [],
    resources: [...new Set(tagged('all').map(({ resource }) => resource))].sort(),
    patchedTargets: tagged('all').filter(({ reason }) => reason === 'Want skip, got pass'),
    statuses,
  };
}
