import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import type { Host } from '../host/host.js';
import { decodeText, type Tree } from '../tree/tree.js';
import { findPolicySources } from './bundles.js';
import { parseManifests, type Files } from './manifests.js';
import { mayHoldPolicies, policiesIn, type Policy } from './policy.js';
import { renderPolicies } from './render.js';

export type { Policy };

/** The policies in the files that `patterns` match, with charts and kustomizations rendered first. */
export async function loadPolicies(tree: Tree, host: Host, patterns: readonly string[]): Promise<Policy[]> {
  const { plain, bundles } = await findPolicySources(tree, patterns);
  const policies = [...(await readAll(tree, plain))].flatMap(([file, content]) =>
    mayHoldPolicies(decodeText(content)) ? policiesIn(parseManifests(content, file)) : [],
  );
  for (const bundle of bundles) {
    const files = await readAll(tree, bundle.inputs);
    // A broad pattern also meets the charts and overlays of applications, which need not even render.
    const wanted = [...files].some(([file, content]) => file.endsWith('.tgz') || mayHoldPolicies(decodeText(content)));
    if (wanted) policies.push(...(await renderPolicies(host, bundle, files)));
  }
  return policies;
}

/** Every file that `loadPolicies` depends on. Runs nothing. */
export async function policyInputs(tree: Tree, patterns: readonly string[]): Promise<string[]> {
  const { plain, bundles } = await findPolicySources(tree, patterns);
  return unique([...plain, ...bundles.flatMap(({ inputs }) => inputs)]).sort();
}

async function readAll(tree: Tree, paths: readonly string[]): Promise<Files> {
  const files = new Map<string, Buffer>();
  for await (const [path, content] of tree.readMany(paths)) {
    if (content instanceof CannotRun) throw content;
    files.set(path, content);
  }
  return files;
}
