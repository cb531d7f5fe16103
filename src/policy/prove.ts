import { groupBy, unique, uniqueBy } from '../core/values.js';
import { quoted } from '../core/words.js';
import type { Host } from '../host/host.js';
import type { Tree } from '../tree/tree.js';
import { findEvidence } from './evidence.js';
import { withObjects, type Files } from './manifests.js';
import { mutationsFor, type Input, type Mutation } from './mutants.js';
import { loadPolicies } from './policies.js';
import { isPolicy, type Policy } from './policy.js';
import type { Row } from './row.js';
import { runSuites, type SuiteResult } from './run-suites.js';
import { DEFAULT_TEST_FILE, loadSuites, type Suite } from './suites.js';

interface ProofRequest {
  policies: readonly string[];
  tests: readonly string[];
  inputs: readonly Input[];
}

export interface Proof {
  id: string;
  result: 'proved' | 'untested' | 'inconclusive';
  /** Rows that hold for the real policy and fail for one that does not read the input. */
  failingRows: Row[];
  /** For all but `proved`: a sentence on why not. */
  why?: string;
}

/** A suite as it is, and with policies that no longer read one input. */
interface Trial {
  input: Input;
  original: Suite;
  mutants: Suite[];
}

/** Finds out, for each input, whether any test would notice if the policies stopped reading it. */
export async function proveInputs(tree: Tree, host: Host, request: ProofRequest): Promise<Proof[]> {
  const policies = await loadPolicies(tree, host, request.policies);
  const { suites } = await loadSuites(tree, request.tests, DEFAULT_TEST_FILE);
  const readersIn = (suite: Suite, input: Input): Policy[] =>
    suite.policies.filter(({ name, file }) =>
      policies.some((policy) => isPolicy(policy, name, file) && findEvidence([policy], input).length > 0),
    );
  const trials = request.inputs.flatMap((input) =>
    suites.flatMap((original) => {
      const readers = readersIn(original, input);
      // The readers are already narrowed, and may go by other names than their rendered forms.
      const mutants = mutantsOf(original, readers, mutationsFor({ ...input, policy: undefined }, readers));
      return mutants.length > 0 ? [{ input, original, mutants }] : [];
    }),
  );

  const { bySuite } = await runSuites(host, unique(trials.flatMap(({ original, mutants }) => [original, ...mutants])));
  const resultOf = (suite: Suite): SuiteResult => bySuite.get(suite) ?? { rows: [], findings: [] };
  const byInput = groupBy(trials, ({ input }) => input);
  return request.inputs.map((input) => {
    const own = byInput.get(input);
    if (own) return { id: input.id, ...conclude(own, resultOf) };
    const loaded = suites.flatMap((suite) => readersIn(suite, input));
    return { id: input.id, failingRows: [], ...withoutTrial(input, policies, loaded) };
  });
}

/** One suite for each distinct change that the mutations make. */
function mutantsOf(suite: Suite, readers: readonly Policy[], mutations: readonly Mutation[]): Suite[] {
  const unchanged = JSON.stringify(readers.map(({ document }) => document.value));
  const variants = mutations.map((mutation) => readers.map(mutation));
  return uniqueBy(variants, (values) => JSON.stringify(values))
    .filter((values) => JSON.stringify(values) !== unchanged)
    .map((values) => ({ ...suite, files: withPolicies(suite.files, readers, values) }));
}

function withPolicies(files: Files, policies: readonly Policy[], values: readonly unknown[]): Files {
  const paths = policies.map(({ file }) => file);
  return withObjects(files, paths, ({ file, root, value }) => {
    const index = policies.findIndex((policy) => policy.file === file && policy.document.root.start === root.start);
    return values[index] ?? value;
  });
}

function withoutTrial(
  input: Input,
  policies: readonly Policy[],
  loaded: readonly Policy[],
): Pick<Proof, 'result' | 'why'> {
  const text = quoted(input.text);
  if (findEvidence(loaded, { ...input, policy: undefined }).length > 0)
    return { result: 'inconclusive', why: `The policy only writes ${text}, so there is no read to remove.` };
  return findEvidence(policies, input).length > 0
    ? { result: 'untested', why: `No test that can be loaded lists a policy file that reads ${text}.` }
    : { result: 'inconclusive', why: `No policy mentions ${text}.` };
}

function conclude(trials: readonly Trial[], resultOf: (suite: Suite) => SuiteResult): Omit<Proof, 'id'> {
  const outcomes = trials.map(({ original, mutants }) =>
    mutants.map((mutant) => compare(resultOf(original), resultOf(mutant))),
  );
  const failingRows = uniqueBy(
    outcomes.flat().flatMap(({ failed }) => failed),
    keyOf,
  );
  if (failingRows.length > 0) return { result: 'proved', failingRows };
  // One mutant that runs cleanly settles it for its suite.
  const why = outcomes.find((ofSuite) => ofSuite.every(({ doubt }) => doubt !== undefined))?.[0]?.doubt;
  return why === undefined
    ? { result: 'untested', failingRows: [], why: 'Every test row still holds when the policy does not read it.' }
    : { result: 'inconclusive', failingRows: [], why };
}

function compare(original: SuiteResult, mutant: SuiteResult): { failed: Row[]; doubt?: string } {
  const held = new Set(original.rows.filter(({ finding }) => !finding).map(keyOf));
  if (held.size === 0) return { failed: [], doubt: 'No row of its tests holds even for the real policy.' };
  const known = new Set(original.findings.map(({ message }) => message));
  const refusal = mutant.findings.find(({ severity, message }) => severity === 'error' && !known.has(message));
  if (refusal) return { failed: [], doubt: `The changed policy does not run. ${refusal.message}` };

  const broken = mutant.rows.filter((row) => row.finding && held.has(keyOf(row)));
  const failed = broken.filter((row) => !isError(row));
  return { failed, doubt: broken[0]?.finding && `The changed policy only errors. ${broken[0].finding.message}` };
}

function isError({ actual, expected, finding }: Row): boolean {
  // A rule whose CEL errors denies the resource. A generate rule that errors passes, and makes nothing.
  if (actual === 'fail') return /\nKyverno says: expression '.*' resulted in error: /s.test(finding?.message ?? '');
  return actual === 'error' || (actual === 'pass' && expected === 'pass' && finding?.code === 'expectation-not-met');
}

function keyOf({ file, line, policy, rule, resource }: Row): string {
  return JSON.stringify([file, line, policy, rule, resource]);
}
