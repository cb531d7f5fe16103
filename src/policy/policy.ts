import { listAt, stringAt, valueAt } from '../core/values.js';
import type { YamlDocument } from '../yaml/document.js';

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
  return documents.flatMap((document) => {
    const { value, file } = document;
    const kind = stringAt(value, 'kind') ?? '';
    if (!POLICY_KIND.test(kind) || !POLICY_GROUP.test(stringAt(value, 'apiVersion') ?? '')) return [];
    const rules = listAt(value, 'spec', 'rules').map((rule) => stringAt(rule, 'name') ?? '');
    return [{ name: stringAt(value, 'metadata', 'name') ?? '', kind, file, rules, rendered: false, document }];
  });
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
  const index = policy.rules.findIndex((name) => namesOfRule(name).includes(rule));
  const body = valueAt(policy.document.value, 'spec', 'rules', index);
  return (['mutate', 'generate'] as const).find((effect) => valueAt(body, effect) !== undefined);
}
