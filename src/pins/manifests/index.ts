import type { Data } from '../data/data.js';
import { folderOf, type Files } from '../files.js';
import type { Reading } from '../format.js';
import { throughFlux } from './flux-sync.js';
import { isKustomization, Overlays } from './overlays.js';
import { resourcesIn, type Resource } from './resource.js';

// These spare the parser most of a repository's files.
const KIND = /kind["']?\s*:\s*(?:[&!]\S+\s+)?["']?/.source;
const INSTALLING = 'Application(?:Set)?|Helm(?:Release|Repository|Chart(?:Config)?)|OCIRepository|Kustomization';
const INSTALLS = new RegExp(`${KIND}(?:${INSTALLING})\\b`);
const CONCERNS_CHARTS = new RegExp(`${KIND}(?:${INSTALLING}|ConfigMap)\\b|argocd\\.argoproj\\.io/secret-type`);
const USES_CONFIG_MAPS = /valuesFrom|substituteFrom|replacements|fieldPaths/;
const KEPT_TYPE =
  /^(?:ConfigMap|Secret)$|\.(?:toolkit\.fluxcd\.io|helm\.cattle\.io)$|^Application(?:Set)?\.argoproj\.io$/;

export function mayInstallCharts(text: string): boolean {
  return INSTALLS.test(text);
}

export function isManifest(path: string, text: string): boolean {
  return CONCERNS_CHARTS.test(text) || isKustomization(path);
}

/** The objects in `paths` that concern charts, as they would reach each cluster. */
export async function readManifests(paths: readonly string[], reading: Reading): Promise<Resource[]> {
  const { files, attempt } = reading;
  const textOf = (path: string): string => files.loaded(path) ?? '';
  const wantedNames = new Set(paths.map(textOf).flatMap((text) => (USES_CONFIG_MAPS.test(text) ? namesIn(text) : [])));

  const objects = new Map<string, Resource[]>();
  for (const path of paths.filter((candidate) => !isKustomization(candidate))) {
    const text = textOf(path);
    if (mayInstallCharts(text)) objects.set(path, await attempt([path], () => objectsIn(path, files)));
    else if (
      text.includes('/secret-type') ||
      (wantedNames.size > 0 && namesIn(text).some((name) => wantedNames.has(name)))
    ) {
      // A ConfigMap that cannot be read is missed later, as one that only the cluster has.
      objects.set(path, await objectsIn(path, files).catch(() => []));
    }
  }
  if (objects.size === 0) return [];

  const kustomizations = new Map<string, Data>();
  for (const path of paths.filter(isKustomization)) {
    const [settings] = await attempt([path], async () => (await files.documents(path)) ?? []);
    // Flux's object of the same name is often kept in a file of this name too.
    if (textOf(path).includes('kustomize.toolkit.fluxcd.io/v') && !(settings instanceof Map && !settings.has('spec'))) {
      objects.set(path, await attempt([path], () => objectsIn(path, files)));
    } else if (settings) kustomizations.set(folderOf(path), settings);
  }

  const overlays = new Overlays({ objects, kustomizations, wantedNames }, files);
  const roots = new Map<string, readonly Resource[]>();
  // An overlay that cannot be built may have changed any of the objects.
  const sources = [...objects.keys()] as [string, ...string[]];
  for (const path of overlays.roots()) {
    const built = async (): Promise<Resource[]> =>
      (await overlays.build(path)).map((each) => ({ ...each, via: [path] }));
    roots.set(path, objects.get(path) ?? (await attempt(sources, built)));
  }
  return throughFlux(roots, overlays, reading);
}

async function objectsIn(path: string, files: Files): Promise<Resource[]> {
  return resourcesIn((await files.documents(path)) ?? [], path).filter(({ type }) => KEPT_TYPE.test(type));
}

function namesIn(text: string): string[] {
  return Array.from(text.matchAll(/\bname["']?\s*:\s*(?:&\S+\s+)?["']?([\w.-]+)/g), ([, name = '']) => name);
}
