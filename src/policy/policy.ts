import { listAt, stringAt, valueAt } from '../core/values.js';
import type { YamlDocument } from '../yaml/document.js';
import { childOf } from '../yaml/nodes.js';

export interface Policy {
  name: string;
  kind: string;
  /** For a rendered policy: the template or resource that it came from. */
  file: string;
  /** Empty for the CEL policy types, which have no rule names. */
  rules: string[];
  /** Whether helm or kustomize made it, so that the document's lines are not the file's. */
  rendered: boolean;
  document: YamlDocument;
}

const POLICY_GROUP = /^(?:(?:policies\.)?kyverno\.io|admissionregistration\.k8s\.io)\//;
const POLICY_KIND =
  /^(?:Cluster)?(?:Cleanup)?Policy$|^(?:Namespaced)?(?:Validating|Mutating|Generating|Deleting|ImageValidating)(?:Admission)?Policy$/;

/** A cheap test that spares parsing most files. */
export function mayHoldPolicies(text: string): boolean {
  return /kyverno\.io\/v|admissionregistration\.k8s\.io\/v/.test(text) && text.includes('Policy');
}

export function policiesIn(documents: readonly YamlDocument[]): Policy[] {
  return documents.flatMap(objectsOf).flatMap((document) => {
    const { value, file } = document;
    const kind = stringAt(value, 'kind') ?? '';
    if (!POLICY_KIND.test(kind) || !POLICY_GROUP.test(stringAt(value, 'apiVersion') ?? '')) return [];
    const rules = listAt(value, 'spec', 'rules').map((rule) => stringAt(rule, 'name') ?? '');
    return [{ name: stringAt(value, 'metadata', 'name') ?? '', kind, file, rules, rendered: false, document }];
  });
}

/** The document, or each item of a `List`. */
export function objectsOf(document: YamlDocument): YamlDocument[] {
  const { file, value, root } = document;
  if (stringAt(value, 'kind') !== 'List') return [document];
  const items = childOf(root, 'items')?.value ?? root;
  return listAt(value, 'items').map((item, index) => ({
    file,
    value: item,
    root: childOf(items, index)?.value ?? root,
    lineOf: (path) => document.lineOf(['items', index, ...path]),
    textOf: (path) => document.textOf(['items', index, ...path]),
  }));
}

/** Whether it is meant for a policy, with a slip in `apiVersion` or `kind` that makes Kyverno pass over it. */
export function isMisnamedPolicy({ value }: YamlDocument): boolean {
  const kind = stringAt(value, 'kind') ?? '';
  const apiVersion = stringAt(value, 'apiVersion') ?? '';
  if (POLICY_GROUP.test(apiVersion)) return !POLICY_KIND.test(kind) && !isCompanion(kind);
  return POLICY_KIND.test(kind) && (kind !== 'Policy' || apiVersion.includes('kyverno'));
}

/** Whether a file of policies may hold this kind beside them, or instead of them. */
export function isCompanion(kind: string): boolean {
  return /PolicyBinding$|^PolicyException$|^GlobalContextEntry$/.test(kind);
}

export function hasRules({ kind }: Policy): boolean {
  return kind === 'Policy' || kind === 'ClusterPolicy';
}

/** Whether a test's `policy` and `policyFile` mean this one. Rendering may rename a policy, or leave it no file. */
export function isPolicy(policy: Policy, name: string, file: string | undefined): boolean {
  return policy.rendered ? policy.name === name || policy.file === file : policy.name === name && policy.file === file;
}

const MAX_RULE_NAME = 63;

/** A rule's own name, and those of the rules that Kyverno derives from it for Pod controllers. */
export function namesOfRule(rule: string): string[] {
  return [rule, ...['autogen-', 'autogen-cronjob-'].map((prefix) => (prefix + rule).slice(0, MAX_RULE_NAME))];
}

/** What a rule makes besides a verdict. */
export function effectOf(policy: Policy, rule: string): 'mutate' | 'generate' | undefined {
  if (policy.kind.includes('Mutating')) return 'mutate';
  if (policy.kind.includes('Generating')) return 'generate';
  return (['mutate', 'generate'] as const).find((effect) => valueAt(bodyOf(policy, rule), effect) !== undefined);
}

/** Whether a rule changes existing objects, and not the one that triggers it. */
export function patchesTargets(policy: Policy, rule: string): boolean {
  return listAt(bodyOf(policy, rule), 'mutate', 'targets').length > 0;
}

function bodyOf({ rules, document }: Policy, rule: string): unknown {
  const index = rules.findIndex((name) => namesOfRule(name).includes(rule));
  return valueAt(document.value, 'spec', 'rules', index);
}
