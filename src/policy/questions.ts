import { groupBy, stringAt } from '../core/values.js';
import { expectedObjects } from './expected-objects.js';
import type { Answer } from './kyverno-output.js';
import { formatManifests, textOf, type Files } from './manifests.js';
import { effectOf, hasRules, type Policy } from './policy.js';
import { hasTargets, type Suite } from './suites.js';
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

/** An object that the engine made, and the question that brought it out. */
export interface Made {
  question: number;
  object: unknown;
}

export interface Answers {
  /** To the row as its author wrote it. */
  asWritten(question: number): Answer[];
  /** To the row without its expected object and with its policy's type, either of which can hide the status. */
  statusOnly(question: number): Answer[];
  /** The same, about every resource. Asked only where the test has targets. */
  everywhere(question: number): Answer[];
  /** The objects that the engine made and held against the row's expected ones. */
  made(question: number): unknown[];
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

/** The test file that Kyverno is given, and the decoys that it names, by their names in the test's folder. */
export async function testToRun(suite: Suite, name: string, id: string, version: Promise<string>): Promise<Files> {
  const questions = questionsOf(suite);
  const files = new Map<string, Buffer>();
  const decoyFor = (question: Question, index: number) => (path: string) => {
    const file = `${NOTHING}-${files.size}`;
    files.set(file, formatManifests(decoys(suite, question, path, `${id}/${index}`)));
    return file;
  };
  const probe = (policy: string): object => ({ policy, rule: NOTHING, result: 'skip' });
  const results = [
    // From 1.19 on, a clone's source is found only through the policy's plain name.
    ...suite.expectations.filter(({ fields }) => fields.cloneSourceResource).map(({ fields }) => fields),
    ...questions.flatMap((question, index) => rowsFor(question, index, hasTargets(suite), decoyFor(question, index))),
    ...suite.policies.map(({ name }, index) => probe(`#p${index}/${name}`)),
    probe(`#all/${NOTHING}`),
  ];
  const checks = suite.checks.flatMap(({ fields }, index) => [fields, marker(index)]);
  if (checks.length === 0 && questions.some(generates) && !isAtLeast(await version, '1.19')) checks.push(marker(0));
  return files.set(name, formatManifests([{ ...suite.fields, results, ...(checks.length > 0 && { checks }) }]));
}

/** Objects with the names of the expected ones and nothing else. They differ from what is made, so that is logged. */
function decoys(suite: Suite, question: Question, path: string, mark: string): object[] {
  const nameOf = (object: unknown): string | undefined => stringAt(object, 'metadata', 'name');
  const all = expectedObjects(suite, path);
  // One file often serves hundreds of rows. A patch may rename its object, though.
  const own = generates(question)
    ? []
    : all.filter((each) => nameOf(each) === question.subject.name?.split('/').at(-1));
  return (own.length > 0 ? own : all).map((object) => ({
    apiVersion: stringAt(object, 'apiVersion'),
    kind: stringAt(object, 'kind'),
    metadata: { namespace: stringAt(object, 'metadata', 'namespace'), name: nameOf(object) },
    [NOTHING]: mark,
  }));
}

/** What the log shows to have been made, for the test that was given `id`. */
export function madeFor(id: string, logged: readonly { expected: unknown; actual: unknown }[]): Made[] {
  return logged.flatMap(({ expected, actual }) => {
    const [test, question] = stringAt(expected, NOTHING)?.split('/') ?? [];
    return test === id ? { question: Number(question), object: actual } : [];
  });
}

function rowsFor(
  { expectation, subject, policies }: Question,
  index: number,
  withTargets: boolean,
  decoyFor: (path: string) => string,
): object[] {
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
  const decoyed = OBJECT_FIELDS.filter((field) => fields[field]).map((field): [string, unknown] => {
    const paths = fields[field];
    return [field, Array.isArray(paths) ? paths.map(textOf).map(decoyFor) : decoyFor(textOf(paths))];
  });
  return [
    tagged('r', comparesObject ? typed : written),
    ...(comparesObject || (flag !== undefined && fields[flag] !== true) ? [tagged('s', statusOnly)] : []),
    ...(comparesObject ? [tagged('o', { ...typed, ...Object.fromEntries(decoyed) })] : []),
    ...(withTargets ? [tagged('e', { ...statusOnly, resources: undefined })] : []),
  ];
}

function typeFlag(policy: Policy): string | undefined {
  return hasRules(policy) || policy.kind.includes('Cleanup') ? undefined : `is${policy.kind.replace('Namespaced', '')}`;
}

export function sortAnswers({ answers, made }: { answers: readonly Answer[]; made: readonly Made[] }): Answers {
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
    made: (question) => made.filter((each) => each.question === question).map(({ object }) => object),
    ofPolicy: (policy) => tagged(`p${policy}`),
    ofCheck: (check) => checks[check] ?? [],
    resources: [...new Set(tagged('all').map(({ resource }) => resource))].sort(),
    patchedTargets: tagged('all').filter(({ reason }) => reason === 'Want skip, got pass'),
    statuses,
  };
}
