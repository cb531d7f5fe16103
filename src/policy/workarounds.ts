import { isRecord, stringAt, valueAt } from '../core/values.js';
import type { Answer } from './kyverno-output.js';
import { withObjects } from './manifests.js';
import type { Policy } from './policy.js';
import { hasTargets, type Suite } from './suites.js';
import type { Expectation } from './test-file.js';
import { isAtLeast } from './version.js';

// Where the Kyverno CLI answers otherwise than a cluster would, it is given a changed copy of the suite.

const NEWER_ADMISSION_API = /^admissionregistration\.k8s\.io\/v1(?:beta1)?$/;
const NOT_MATCHED = 'resource did not match';

/** The runs that give each row of `suite` its true result. Most suites need one, of the suite as it is. */
export async function runsOf(suite: Suite, version: Promise<string>): Promise<Suite[]> {
  const values = suite.policies.map(({ document }) => document.value);
  let run = suite;
  if (values.some(isMutatingAdmissionPolicy)) run = withPolicies(run, asAlpha);
  if (values.some(mutatesExisting) && dropsMutateExisting(suite, await version)) run = withPolicies(run, onAdmission);
  return byCloneSource(run);
}

function withPolicies(suite: Suite, edit: (value: unknown) => unknown): Suite {
  return { ...suite, files: withObjects(suite.files, suite.policyFiles, ({ value }) => edit(value)) };
}

function isMutatingAdmissionPolicy(value: unknown): boolean {
  return /^MutatingAdmissionPolicy(?:Binding)?$/.test(stringAt(value, 'kind') ?? '');
}

/** The CLI has a schema for v1alpha1 only. The later versions have the same fields. */
function asAlpha(value: unknown): unknown {
  const isNewer = isMutatingAdmissionPolicy(value) && NEWER_ADMISSION_API.test(stringAt(value, 'apiVersion') ?? '');
  return isNewer && isRecord(value) ? { ...value, apiVersion: 'admissionregistration.k8s.io/v1alpha1' } : value;
}

function mutatesExisting(value: unknown): boolean {
  return valueAt(value, 'spec', 'evaluation', 'mutateExisting', 'enabled') === true;
}

/** 1.18 runs such a policy on targets, and 1.19 on admission too. */
function dropsMutateExisting(suite: Suite, version: string): boolean {
  return !isAtLeast(version, hasTargets(suite) ? '1.18' : '1.19');
}

/** A cluster runs the policy on admission whether or not it also mutates existing objects. */
function onAdmission(value: unknown): unknown {
  return mutatesExisting(value)
    ? withSpec(value, (spec) => ({ evaluation: { ...(spec.evaluation as object), mutateExisting: undefined } }))
    : value;
}

function withSpec(value: unknown, change: (spec: Record<string, unknown>) => object): unknown {
  return isRecord(value) && isRecord(value.spec) ? { ...value, spec: { ...value.spec, ...change(value.spec) } } : value;
}

/** Why a row is beyond this CLI, if it is about what the policy does to existing objects. */
export function whyUntestable(
  suite: Suite,
  policy: Policy,
  version: string,
  namesTrigger: boolean,
): string | undefined {
  const { value } = policy.document;
  if (!mutatesExisting(value) || !dropsMutateExisting(suite, version)) return undefined;
  const onlyExisting =
    valueAt(value, 'spec', 'evaluation', 'admission', 'enabled') === false ||
    valueAt(value, 'spec', 'targetMatchConstraints') !== undefined;
  if (!onlyExisting && (namesTrigger || !hasTargets(suite))) return undefined;
  return (
    `The Kyverno CLI ${version} never runs a MutatingPolicy on existing objects (kyverno/kyverno#16617), so the row ` +
    `was not checked. The fault is the CLI's, not the test's. Put the Kyverno CLI 1.19 on PATH.`
  );
}

/** The CLI keeps one clone source for each rule name, so rows that disagree about it are run apart. */
function byCloneSource(suite: Suite): Suite[] {
  const cloning = suite.expectations.filter(({ fields }) => fields.cloneSourceResource);
  const runs: { sources: Map<string, unknown>; expectations: Expectation[] }[] = [];
  for (const expectation of suite.expectations) {
    const { policy, rule, fields } = expectation;
    const sibling = cloning.find((other) => other.policy === policy && other.rule === rule);
    const source = fields.cloneSourceResource ?? sibling?.fields.cloneSourceResource ?? '';
    const fitting = runs.find(({ sources }) => (sources.get(rule) ?? source) === source);
    const run = fitting ?? { sources: new Map<string, unknown>(), expectations: [] };
    if (!fitting) runs.push(run);
    run.sources.set(rule, source);
    run.expectations.push(
      source === '' ? expectation : { ...expectation, fields: { ...fields, cloneSourceResource: source } },
    );
  }
  if (runs.length < 2) return [suite];
  return runs.map(({ expectations }, index) => {
    const checks = index === 0 ? suite.checks : [];
    return { ...suite, expectations, checks, fields: { ...suite.fields, checks: undefined } };
  });
}

/**
 * A DeletingPolicy says `fail` both of an object that it keeps and of one that it does not select. With no conditions
 * and no exceptions, it says so only of the second.
 */
export function withoutDeletingConditions(suite: Suite): Suite | undefined {
  const deletes = (value: unknown): boolean => /DeletingPolicy$/.test(stringAt(value, 'kind') ?? '');
  if (!suite.policies.some(({ document }) => deletes(document.value))) return undefined;
  const bare = withPolicies(suite, (value) =>
    deletes(value) ? withSpec(value, () => ({ conditions: undefined })) : value,
  );
  return { ...bare, fields: { ...suite.fields, exceptions: undefined } };
}

/** `answers`, with no result where `unconditional`, the answers for that copy, show that an object is not selected. */
export function withUnselected(answers: readonly Answer[], unconditional: readonly Answer[]): Answer[] {
  const keyOf = ({ policy, resource }: Answer): string => `${policy} ${resource}`;
  const isRows = ({ policy, message }: Answer): boolean => policy.startsWith('#') && message === NOT_MATCHED;
  const unselected = new Set(unconditional.filter(isRows).map(keyOf));
  return answers.map((answer) =>
    unselected.has(keyOf(answer)) ? { ...answer, reason: 'Excluded', failed: false, message: UNSELECTED } : answer,
  );
}

export const UNSELECTED =
  'Before 1.19 the Kyverno CLI says `fail` of an object that a DeletingPolicy does not select (kyverno/kyverno#16409).';
