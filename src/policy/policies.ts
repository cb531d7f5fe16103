import { CannotRun } from '../core/cannot-run.js';
import { remembered, unique } from '../core/values.js';
import type { Host } from '../host/host.js';
import { decodeText, type Tree } from '../tree/tree.js';
import { findPolicySources, type Bundle } from './bundles.js';
import { parseManifests } from './manifests.js';
import { mayHoldPolicies, policiesIn, type Policy } from './policy.js';
import { renderPolicies } from './render.js';

export type { Policy };

/** By file, or by the chart or kustomization and the part of it that is wanted. Ledgers often share their policies. */
const loaded = new WeakMap<Tree, Map<string, Promise<Policy[]>>>();

/** The policies in the files that `patterns` match, with charts and kustomizations rendered first. */
export async function loadPolicies(tree: Tree, host: Host, patterns: readonly string[]): Promise<Policy[]> {
  const { plain, bundles } = await findPolicySources(tree, patterns);
  const known = remembered(loaded, tree, () => new Map<string, Promise<Policy[]>>());
  const reading = readAll(
    tree,
    plain.filter((file) => !known.has(file)),
  );
  const inFiles = plain.map((file) =>
    remembered(known, file, async () => plainPolicies(file, (await reading).get(file))),
  );
  const policies = (await Promise.all(inFiles)).flat();
  for (const bundle of bundles) {
    const key = JSON.stringify([bundle.file, bundle.only]);
    policies.push(...(await remembered(known, key, () => bundledPolicies(tree, host, bundle))));
  }
  return policies;
}

function plainPolicies(file: string, content: Buffer | CannotRun | undefined): Policy[] {
  if (content instanceof CannotRun) throw content;
  return content && mayHoldPolicies(decodeText(content)) ? policiesIn(parseManifests(content, file)) : [];
}

async function bundledPolicies(tree: Tree, host: Host, bundle: Bundle): Promise<Policy[]> {
  const files = new Map<string, Buffer>();
  for (const [file, content] of await readAll(tree, bundle.inputs)) {
    if (content instanceof CannotRun) throw content;
    files.set(file, content);
  }
  // A broad pattern also meets the charts and overlays of applications, which need not even render.
  const wanted = [...files].some(([file, content]) => file.endsWith('.tgz') || mayHoldPolicies(decodeText(content)));
  return wanted ? renderPolicies(host, bundle, files) : [];
}

/** Every file that `loadPolicies` depends on. Runs nothing. */
export async function policyInputs(tree: Tree, patterns: readonly string[]): Promise<string[]> {
  const { plain, bundles } = await findPolicySources(tree, patterns);
  return unique([...plain, ...bundles.flatMap(({ inputs }) => inputs)]).sort();
}

async function readAll(tree: Tree, paths: readonly string[]): Promise<Map<string, Buffer | CannotRun>> {
  const files = new Map<string, Buffer | CannotRun>();
  for await (const [path, content] of tree.readMany(paths)) files.set(path, content);
  return files;
}
