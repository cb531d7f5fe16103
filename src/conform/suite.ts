// Saves what a search saw as an ordinary Kyverno suite, small enough to read.
import { posix } from 'node:path';
import { groupBy, stringAt, unique, uniqueBy } from '../core/values.js';
import { sha256 } from '../host/cache.js';
import type { Host } from '../host/host.js';
import { bindingFor, CLI_API, surroundingsOf, type Admission } from '../policy/apply.js';
import { applyPolicy } from '../policy/batches.js';
import { effectOf, hasRules, type Policy } from '../policy/policy.js';
import { emitYaml } from '../yaml/emit.js';
import { gistOf } from './behaviour.js';
import { bySize } from './causes.js';
import { outcomesText } from './mirror.js';
import type { Search } from './search.js';
import type { Trial } from './trials.js';

const HEADER = '# Written by `pinledger verify --write-tests`, which leaves this file alone once it is edited.';

/** By path. The search must have found no disagreement, since the policy's own results are what the rows expect. */
export async function suiteOf(
  host: Host,
  search: Search,
  folder: string,
  hasBinding: boolean,
): Promise<Map<string, string>> {
  const { setup } = search.specimens;
  const { policy, rule } = setup;
  const trials = covering(search);
  const objects = trials.map(({ specimen }) => specimen.object);
  // A suite runs the whole policy, so other rules may add to what one rule makes of an object.
  const admissions =
    rule === undefined
      ? trials.map(({ behaviour }) => behaviour)
      : await applyPolicy(host, { ...setup, rule: undefined }, objects);
  const { values, context, parameters } = surroundingsOf(setup, objects);
  const bindings = hasBinding ? [] : bindingFor(policy, parameters);
  const results = rowsFor(policy, rule, admissions);
  const test = {
    apiVersion: CLI_API,
    kind: 'Test',
    metadata: { name: posix.basename(folder).toLowerCase() },
    policies: [posix.relative(folder, policy.file), ...bindings.map(() => 'binding.yaml')],
    resources: ['resources.yaml'],
    ...(values && { variables: 'values.yaml' }),
    ...(context && { context: 'context.yaml' }),
    ...(parameters && { paramResources: ['parameters.yaml'] }),
    results,
  };
  const patched = admissions.filter(({ object }) =>
    results.some((row) => row.patchedResources && row.resources.includes(nameOf(object))),
  );
  const files = {
    'kyverno-test.yaml': [emitYaml(test)],
    'resources.yaml': trials.map(
      ({ specimen, way }) => `# ${outcomesText(way.outcomes).replace(/[^ -~]/g, '?')}\n${emitYaml(specimen.object)}`,
    ),
    'patched.yaml': patched.map(({ object }) => emitYaml(object)),
    'values.yaml': documentsOf(values),
    'context.yaml': documentsOf(context),
    'parameters.yaml': documentsOf(parameters),
    'binding.yaml': documentsOf(...bindings),
  };
  const written = Object.entries(files).filter(([, documents]) => documents.length > 0);
  return new Map(written.map(([name, documents]) => [posix.join(folder, name), sealed(documents.join('---\n'))]));
}

/** As JSON first, which is how Kyverno was given them. */
function documentsOf(...values: unknown[]): string[] {
  return values.filter(Boolean).map((value) => emitYaml(JSON.parse(JSON.stringify(value))));
}

function sealed(body: string): string {
  return `${HEADER} ${sha256(body).slice(0, 8)}\n${body}`;
}

/** Whether a file is as it was written, line ends aside. */
export function isUnedited(text: string): boolean {
  const plain = text.replaceAll('\r\n', '\n');
  return plain === sealed(plain.slice(plain.indexOf('\n') + 1));
}

/** An object for each answer, and for each input a pair that differs only in it and is treated differently. */
function covering({ trials, specimens }: Search): Trial[] {
  const agreed = trials.filter(({ verdict }) => verdict === 'agrees').sort(bySize);
  const bySpecimen = groupBy(agreed, ({ specimen }) => specimen);
  const pairs = agreed.flatMap((trial) =>
    trial.specimen.changes.flatMap((change) => {
      const lesser = specimens.find(trial.specimen.changes.filter((other) => other !== change));
      const [without] = (lesser && bySpecimen.get(lesser)) ?? [];
      if (!without || gistOf(without.behaviour) === gistOf(trial.behaviour)) return [];
      return { key: JSON.stringify([change.path, trial.way.row]), trials: [without, trial] };
    }),
  );
  const chosen = [
    ...uniqueBy(agreed, ({ way }) => JSON.stringify([way.row, way.outcomes])),
    ...uniqueBy(pairs, ({ key }) => key).flatMap((pair) => pair.trials),
  ];
  return uniqueBy(chosen, ({ specimen }) => nameOf(specimen.object));
}

function nameOf(object: unknown): string {
  return stringAt(object, 'metadata', 'name') ?? '';
}

function rowsFor(policy: Policy, only: string | undefined, admissions: readonly Admission[]) {
  const answers = admissions.flatMap(({ results, object }) => {
    const own = results.filter(({ rule }) => only === undefined || rule === only);
    const given = own.length > 0 ? own : [{ rule: only ?? policy.rules[0] ?? '', result: 'skip' }];
    return given.map(({ rule, result }) => ({ rule: hasRules(policy) ? rule : undefined, result, object }));
  });
  return [...groupBy(answers, ({ rule, result }) => `${rule ?? ''} ${result}`).values()].map((group) => {
    const [{ rule, result, object }] = group;
    return {
      policy: policy.name,
      ...(rule === undefined ? { [`is${policy.kind.replace(/^Namespaced/, '')}`]: true } : { rule }),
      kind: stringAt(object, 'kind'),
      resources: unique(group.map((each) => nameOf(each.object))),
      patchedResources: result === 'pass' && effectOf(policy, rule ?? '') === 'mutate' ? 'patched.yaml' : undefined,
      result,
    };
  });
}
