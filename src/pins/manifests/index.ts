import { unlessCannotRun } from '../../core/cannot-run.js';
import type { Data } from '../data/data.js';
import { folderOf, type Files } from '../files.js';
import type { Reading } from '../format.js';
import { throughArgo } from './argo-sync.js';
import { throughFlux } from './flux-sync.js';
import { isKustomization, Overlays } from './overlays.js';
import { INPUT_PROVIDER, withResourceSets } from './resource-set.js';
import { resourcesIn, type Resource } from './resource.js';

// These spare the parser most of a repository's files.
const KIND = /kind["']?\s*:\s*(?:[&!]\S+\s+)?["']?/.source;
const INSTALLING =
  'Application(?:Set)?|Helm(?:Release|Repository|Chart(?:Config)?)|OCIRepository|Kustomization|ResourceSet(?:InputProvider)?|HelmOp|(?:Cluster)?Profile|ClusterPromotion|EventTrigger';
const INSTALLS = new RegExp(`${KIND}(?:${INSTALLING})\\b`);
const CONCERNS_CHARTS = new RegExp(`${KIND}(?:${INSTALLING}|ConfigMap)\\b|argocd\\.argoproj\\.io/secret-type`);
const MORE_THAN_A_CHART = /path["']?\s*:|ApplicationSet|ConfigMap|Secret|Kustomization|fluxcd|cattle|sveltos|\\/;
const USES_CONFIG_MAPS = /valuesFrom|substituteFrom|replacements|fieldPaths/;
/** Flux's object of the same name is often kept in a kustomization.yaml too. */
const FLUX_OBJECT = /^apiVersion: *["']?kustomize\.toolkit/m;
const KEPT_TYPE =
  /^(?:ConfigMap|Secret)$|\.(?:toolkit\.fluxcd\.io|(?:helm|fleet)\.cattle\.io|fluxcd\.controlplane\.io|projectsveltos\.io)$|^Application(?:Set)?\.argoproj\.io$/;

export function mayInstallCharts(text: string): boolean {
  return INSTALLS.test(text);
}

export function isManifest(path: string, text: string): boolean {
  return CONCERNS_CHARTS.test(text) || isKustomization(path);
}

/**
 * Leaves out the Applications that can only be of other charts. One that has a `path` may install any, and so may
 * any at all where something patches it.
 */
export function worthParsing(
  paths: readonly string[],
  charts: readonly string[] | undefined,
  files: Files,
): readonly string[] {
  const textOf = (path: string): string => files.loaded(path) ?? '';
  const patches = (path: string): boolean =>
    (isKustomization(path) || textOf(path).includes('kustomize')) &&
    /patches|components|transformers|replacements|postBuild/.test(textOf(path));
  if (!charts || paths.some(patches)) return paths;
  return paths.filter((path) => {
    const text = textOf(path);
    return (
      isKustomization(path) ||
      !text.includes('argoproj.io') ||
      MORE_THAN_A_CHART.test(text) ||
      charts.some((chart) => `${path} ${text}`.includes(chart))
    );
  });
}

/** The objects in `paths` that concern charts, as they would reach each cluster. */
export async function readManifests(paths: readonly string[], reading: Reading): Promise<Resource[]> {
  const { files, attempt } = reading;
  const texts = new Map(paths.map((path) => [path, files.loaded(path) ?? '']));
  const wantedNames = new Set(
    [...texts.values()].flatMap((text) => (USES_CONFIG_MAPS.test(text) ? namesIn(text) : [])),
  );
  const isWanted = (text: string): boolean =>
    text.includes('/secret-type') || (wantedNames.size > 0 && namesIn(text).some((name) => wantedNames.has(name)));

  const objects = new Map<string, Resource[]>();
  const overlayFiles: string[] = [];
  for (const [path, text] of texts) {
    if (isKustomization(path) && !FLUX_OBJECT.test(text)) overlayFiles.push(path);
    else if (mayInstallCharts(text)) objects.set(path, await attempt(path, () => objectsIn(path, files)));
    // A ConfigMap that cannot be read is missed later, as one that only the cluster has.
    else if (isWanted(text)) objects.set(path, (await unlessCannotRun(objectsIn(path, files))) ?? []);
  }
  if (objects.size === 0) return [];

  const kustomizations = new Map<string, Data>();
  for (const path of overlayFiles) {
    const [settings] = await attempt(path, async () => (await files.documents(path)) ?? []);
    if (settings) kustomizations.set(folderOf(path), settings);
  }

  const overlays = new Overlays({ objects, kustomizations, wantedNames }, files);
  const roots = new Map<string, readonly Resource[]>();
  for (const root of overlays.roots()) {
    const build = async (): Promise<Resource[]> =>
      (await overlays.build(root)).map((each) => ({ ...each, via: [root] }));
    roots.set(root, objects.get(root) ?? (await attempt(overlays.fileOf(root), build)));
  }
  const providers = [...objects.values()].flat().filter(({ type }) => type === INPUT_PROVIDER);
  const expand = (resources: readonly Resource[]): Promise<Resource[]> =>
    withResourceSets(resources, providers, reading);
  const expanded = new Map<string, Resource[]>();
  for (const [root, resources] of await throughArgo(roots, overlays, reading))
    expanded.set(root, await expand(resources));
  return throughFlux(expanded, { ...reading, overlays, expand });
}

async function objectsIn(path: string, files: Files): Promise<Resource[]> {
  return resourcesIn((await files.documents(path)) ?? [], path).filter(({ type }) => KEPT_TYPE.test(type));
}

function namesIn(text: string): string[] {
  return Array.from(text.matchAll(/\bname["']?\s*:\s*(?:&\S+\s+)?["']?([\w.-]+)/g), ([, name = '']) => name);
}
