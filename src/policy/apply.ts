// What the real Kyverno does with each of some objects, in one run of `kyverno apply`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CannotRun, systemCode } from '../core/cannot-run.js';
import { groupBy, isRecord, listAt, stringAt, unique, valueAt } from '../core/values.js';
import type { Host } from '../host/host.js';
import type { RunResult } from '../host/process.js';
import { runIsolated, withTemporaryDirectory } from '../host/sandbox.js';
import { askWhyUnloadable, GO_SETTINGS } from './engine.js';
import { lastWords, unrecognised } from './kyverno-output.js';
import { formatManifests, objectsIn, writeCopy } from './manifests.js';
import type { Policy } from './policy.js';
import { whyRetired } from './retired-kinds.js';

export type Manifest = Readonly<Record<string, unknown>>;

/** A policy, and what stands in for the cluster around it. */
export interface Setup {
  policy: Policy;
  rule?: string | undefined;
  values: Manifest;
  resources: readonly Manifest[];
  namespaceLabels: Readonly<Record<string, string>>;
}

export interface Admission {
  /** One for each rule that matched. */
  results: { rule: string; result: string; message: string }[];
  /** The object as the policy leaves it. */
  object: unknown;
}

export const CLI_API = 'cli.kyverno.io/v1alpha1';
const POLICY_FILE = 'policy.yaml';

/** Kyverno passes over a policy that breaks its schema, as if it had matched nothing. */
export function whyUnloadable(host: Host, { policy }: Setup): Promise<string[]> {
  const files = new Map([[POLICY_FILE, formatManifests([policy.document.value])]]);
  return askWhyUnloadable(host, { policies: [{ ...policy, file: POLICY_FILE }], files });
}

/** The files that tell Kyverno's CLI what the policy would find in a cluster. */
export function surroundingsOf(
  { policy, values, resources, namespaceLabels: labels }: Setup,
  objects: readonly Manifest[],
): { values?: Manifest; context?: Manifest; parameters?: Manifest } {
  const namespaces = unique(objects.flatMap((object) => stringAt(object, 'metadata', 'namespace') ?? []));
  const given = {
    ...(Object.keys(values).length > 0 && { globalValues: values }),
    ...(Object.keys(labels).length > 0 && { namespaceSelector: namespaces.map((name) => ({ name, labels })) }),
  };
  const parameters = resources.find(({ kind }) => kind === valueAt(policy.document.value, 'spec', 'paramKind', 'kind'));
  const head = (kind: string): Manifest => ({ apiVersion: CLI_API, kind, metadata: { name: policy.name } });
  return {
    ...(Object.keys(given).length > 0 && { values: { ...head('Values'), ...given } }),
    ...(parameters ? { parameters } : resources.length > 0 && { context: { ...head('Context'), spec: { resources } } }),
  };
}

const FLAGS = { values: '--values-file', context: '--context-file', parameters: '--parameter-resource' };

/** `known` are the objects as far as they are known at the start, and `objectsOf` is called once Kyverno has started. */
export function applyBatch(
  host: Host,
  setup: Setup,
  known: readonly Manifest[],
  objectsOf: () => Promise<readonly Manifest[]>,
): Promise<Admission[]> {
  return withTemporaryDirectory(async (cwd) => {
    const around = surroundingsOf(setup, known);
    const parts = (['values', 'context', 'parameters'] as const).filter((part) => around[part]);
    writeCopy(cwd, [
      [POLICY_FILE, formatManifests([narrowed(setup), ...bindingFor(setup.policy, around.parameters)])],
      ['mutated/.keep', ''],
      ...parts.map((part) => [`${part}.yaml`, formatManifests([around[part]])] as const),
    ]);
    const args = ['apply', POLICY_FILE, '-r', '-', '-p', '--output-format', 'json', '-o', 'mutated'];
    args.push(...parts.flatMap((part) => [FLAGS[part], `${part}.yaml`]));
    const input = async (): Promise<Buffer> => formatManifests(await objectsOf());
    const result = await runIsolated(host, 'kyverno', args, { cwd, env: GO_SETTINGS, input });
    return admissionsIn(result, setup, await objectsOf(), cwd);
  });
}

function admissionsIn(
  { exitCode, stdout, stderr }: RunResult,
  setup: Setup,
  objects: readonly Manifest[],
  cwd: string,
): Admission[] {
  const reports = stdout.toString().match(/\{"kind":"\w*Report".*/g) ?? [];
  if (reports.length === 0 && exitCode !== 0) {
    const reason = (lastWords(stderr).trim() || stdout.toString().trim()).replace(/^Error: /, '').slice(0, 1000);
    const { name, file } = setup.policy;
    const remedy = reason.includes('failed to map gvk')
      ? 'Its CLI runs a CEL policy only on the built-in kinds, so for a custom kind only a ClusterPolicy can be verified.'
      : (whyRetired(reason)?.message ?? 'Correct what it names.');
    throw new CannotRun('invalid-policy', `Kyverno cannot apply ${name}. ${remedy}\n${reason}`, { file });
  }
  const byName = groupBy(reports.flatMap(resultsIn), (row) => stringAt(row, 'resources', 0, 'name'));
  return objects.map((object) => {
    const name = stringAt(object, 'metadata', 'name') ?? '';
    const results = (byName.get(name) ?? []).map((row) => ({
      rule: stringAt(row, 'rule') ?? '',
      result: stringAt(row, 'result') ?? 'error',
      message: stringAt(row, 'message') ?? '',
    }));
    const hasActed = results.some(({ result }) => result === 'pass');
    return { results, object: (hasActed && mutatedIn(cwd, name)) || object };
  });
}

function resultsIn(report: string): unknown[] {
  try {
    return listAt(JSON.parse(report), 'results');
  } catch {
    throw unrecognised('a report that is no JSON');
  }
}

/** Only a policy that mutates leaves a file. */
function mutatedIn(cwd: string, name: string): unknown {
  try {
    return objectsIn(readFileSync(join(cwd, 'mutated', `${name}-mutated.yaml`))).at(-1);
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function narrowed({ policy: { document }, rule }: Setup): unknown {
  const { value } = document;
  if (rule === undefined || !isRecord(value) || !isRecord(value.spec)) return value;
  const rules = listAt(value.spec, 'rules').filter((each) => stringAt(each, 'name') === rule);
  return { ...value, spec: { ...value.spec, rules } };
}

/** Given a binding, Kyverno ignores `matchConstraints`. So there is one only to hand over parameters, and it repeats them. */
export function bindingFor({ name, kind, document: { value } }: Policy, parameters: Manifest | undefined): Manifest[] {
  if (!parameters) return [];
  const paramRef = {
    name: valueAt(parameters, 'metadata', 'name'),
    namespace: valueAt(parameters, 'metadata', 'namespace'),
    parameterNotFoundAction: 'Deny',
  };
  const spec = {
    policyName: name,
    paramRef,
    matchResources: valueAt(value, 'spec', 'matchConstraints'),
    ...(kind.startsWith('Validating') && { validationActions: ['Deny'] }),
  };
  return [{ apiVersion: valueAt(value, 'apiVersion'), kind: `${kind}Binding`, metadata: { name }, spec }];
}
