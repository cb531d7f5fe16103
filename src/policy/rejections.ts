import type { Finding } from '../core/finding.js';
import { stringAt } from '../core/values.js';
import type { Host } from '../host/host.js';
import { askWhyUnloadable } from './engine.js';
import { unrecognised, type Block } from './kyverno-output.js';
import type { Policy } from './policy.js';
import type { Answers } from './questions.js';
import { whyRetired } from './retired-kinds.js';
import type { Suite } from './suites.js';
import { quote } from './verdict.js';

/** The listed policies that Kyverno passed over without failing. */
export async function rejectedPolicies(
  host: Host,
  suite: Suite,
  block: Block,
  answers: Answers,
): Promise<Map<Policy, Finding>> {
  const rejected = new Map<Policy, Finding>();
  for (const [index, policy] of suite.policies.entries()) {
    const refusal = answers.ofPolicy(index).find(({ reason }) => reason === 'Invalid Policy');
    if (refusal) rejected.set(policy, invalidPolicy(policy, refusal.message));
  }
  if (block.applied >= suite.policies.filter(isCounted).length) return rejected;

  // A policy that breaks its schema shows only in the count.
  const reasons = block.loadErrors.length > 0 ? block.loadErrors : await askWhyUnloadable(host, suite);
  const reasonFor = ({ name }: Policy): string | undefined => reasons.find((text) => text.includes(`"${name}" is`));
  const named = suite.policies.filter(reasonFor);
  const silent = suite.policies.filter((_, index) => answers.ofPolicy(index).every((a) => a.reason === 'Not found'));
  const culprits = named.length > 0 ? named : silent;
  if (culprits.length === 0) throw unrecognised(`fewer policies than ${suite.file} lists`);
  for (const policy of culprits) rejected.set(policy, invalidPolicy(policy, reasonFor(policy) ?? reasons.join('\n')));
  return rejected;
}

/** Kyverno's count leaves out the kinds that other engines run. */
function isCounted({ kind, document }: Policy): boolean {
  const mode = stringAt(document.value, 'spec', 'evaluation', 'mode');
  return !kind.includes('Cleanup') && mode !== 'Envoy' && mode !== 'HTTP';
}

function invalidPolicy({ name, file, document }: Policy, reason: string): Finding {
  const rule = /spec\.rules?\[(\d+)\]/.exec(reason)?.[1];
  const line = document.lineOf(rule === undefined ? ['metadata', 'name'] : ['spec', 'rules', Number(rule)]);
  const message = `Kyverno rejects the policy ${name}, so none of its rules is tested. Correct it.${quote(reason)}`;
  return { code: 'invalid-policy', severity: 'error', message, file, line };
}

export function crashedOn({ file, line }: Suite, reason: string, version: string): Finding {
  const message =
    `The Kyverno CLI ${version} crashed on this test, so none of its rows was checked. ` +
    `A crash is the CLI's fault, not the test's. Put another release of it on PATH.${quote(reason)}`;
  return { code: 'tool-failed', severity: 'error', message, file, line };
}

/** The finding for a suite on which Kyverno gave up. */
export function stoppedBy(suite: Suite, reason: string): Finding {
  const retired = whyRetired(reason);
  if (retired) {
    const policy = suite.policies.find(({ kind }) => kind === retired.kind);
    const place = policy
      ? { file: policy.file, line: policy.document.lineOf(['kind']) }
      : { file: suite.file, line: suite.lineOf(['exceptions']) };
    return { code: 'invalid-policy', severity: 'error', message: retired.message + quote(reason), ...place };
  }
  if (/failed to load policies|failed to compile/.test(reason)) {
    const suspects = suite.policies.filter(({ file, name }) => reason.includes(file) || reason.includes(` ${name} `));
    const [culprit, ...others] = suspects.length > 0 ? suspects : suite.policies;
    if (culprit && others.length === 0) return invalidPolicy(culprit, reason);
    const message = `Kyverno rejects a policy that this test lists. Correct it.${quote(reason)}`;
    return { code: 'invalid-policy', severity: 'error', message, file: suite.file, line: suite.lineOf(['policies']) };
  }
  const field = /unknown field "(\w+)"/.exec(reason)?.[1] ?? '';
  const row = suite.expectations.find(({ fields }) => Object.hasOwn(fields, field));
  const message = `Kyverno cannot run this test. Correct it or the files that it names.${quote(reason)}`;
  const line = row?.line ?? suite.lineOf([field]);
  return { code: 'test-load-error', severity: 'error', message, file: suite.file, line };
}
