import type { Mirror, Watch } from '../../config/load.js';
import { mirrorSchema } from '../../config/mirror-schema.js';
import { kindsMatched } from '../../conform/base.js';
import { propose } from '../../conform/propose.js';
import { CannotRun } from '../../core/cannot-run.js';
import { groupBy, isRecord, valueAt } from '../../core/values.js';
import { ANY_KIND, kindsOf } from '../../decision/explore/places.js';
import type { Host } from '../../host/host.js';
import { objectsIn } from '../../policy/manifests.js';
import type { Policy } from '../../policy/policy.js';
import { DEFAULT_TEST_FILE, loadSuites, type Suite } from '../../policy/suites.js';
import type { Tree } from '../../tree/tree.js';
import { emitYaml } from '../../yaml/emit.js';
import { controllersFor, type Grounds } from '../facts/controllers.js';
import type { ProposedMirror } from '../report.js';

/** One for each policy and kind of object that has no mirror yet, where the policy tells the outcomes apart. */
export async function proposeMirrors(tree: Tree, host: Host, grounds: Grounds): Promise<ProposedMirror[]> {
  const { watch, policies } = grounds;
  const suites = watch.tests.length > 0 ? (await loadSuites(tree, watch.tests, DEFAULT_TEST_FILE)).suites : [];
  const [all] = await controllersFor(host, grounds, blankMirror(watch, Object.keys(watch.decisions)));
  if (!all) return [];
  const proposals: ProposedMirror[] = [];
  for (const [kind = ANY_KIND, decisions] of groupBy(all.decisions, ({ variants }) => kindsOf(variants)[0])) {
    const names = decisions.map(({ name }) => name);
    for (const policy of policies) {
      const setup = { policy, values: valuesFor(policy, suites), resources: [], namespaceLabels: {} };
      const matched = kindsMatched(setup);
      const isMirrored = watch.mirrors.some(
        (mirror) =>
          mirror.policy === policy.name &&
          mirror.expect.some(({ when }) => names.some((name) => Object.hasOwn(when, name))),
      );
      if (isMirrored || (matched.length > 0 && kind !== ANY_KIND && !matched.includes(kind))) continue;
      const draft = await propose(host, blankMirror(watch, names), setup, { ...all, decisions }).catch(unlessUnfit);
      const values = Object.keys(setup.values).length > 0 ? setup.values : undefined;
      const name = `${policy.name.replace(/^[^A-Za-z]+|[^\w.-]/g, '').slice(0, 40)}-${kind.toLowerCase().slice(0, 20)}`;
      if (draft) proposals.push({ ledger: watch.name, name, mirror: { policy: policy.name, values, ...draft } });
    }
  }
  return proposals;
}

export function proposalsText(proposals: readonly ProposedMirror[]): string[] {
  return [...groupBy(proposals, ({ ledger }) => ledger)].map(([ledger, group]) => {
    const mirrors = Object.fromEntries(group.map(({ name, mirror }) => [name, mirror]));
    const yaml = emitYaml({ mirrors }).trimEnd().replace(/^/gm, '    ');
    return `This is what the policies do today, faults included. Confirm each row, and add it under ledgers.${ledger}:\n\n${yaml}\n`;
  });
}

/** A broad pattern also meets policies that are about something else. */
function unlessUnfit(error: unknown): undefined {
  if (error instanceof CannotRun && ['invalid-config', 'invalid-policy'].includes(error.code)) return undefined;
  throw error;
}

function blankMirror({ placeOf }: Watch, decisions: readonly string[]): Mirror {
  const when = Object.fromEntries(decisions.map((name) => [name, '']));
  return { ...mirrorSchema.parse({ policy: 'any', expect: [{ when, result: 'any' }] }), name: 'proposed', placeOf };
}

/** The policy's tests already say what its context holds. */
function valuesFor({ name }: Policy, suites: readonly Suite[]): Record<string, unknown> {
  const own = suites.filter(({ policies }) => policies.some((policy) => policy.name === name));
  const documents = own.flatMap(({ files }) => [...files.values()].flatMap((content) => objectsIn(content)));
  return documents.map((document) => valueAt(document, 'globalValues')).find(isRecord) ?? {};
}
