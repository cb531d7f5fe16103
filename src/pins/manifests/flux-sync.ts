import { CannotRun } from '../../core/cannot-run.js';
import { at, itemsAt, mappingAt, NULL, textAt, textsAt, type Mapping } from '../data/data.js';
import { mergeAll } from '../data/merge.js';
import { folderOf, resolvePath, type Files } from '../files.js';
import type { Reading } from '../format.js';
import { Cluster } from './cluster.js';
import type { Overlays } from './overlays.js';
import { FLUX_KUSTOMIZATION, nameOf, type Resource } from './resource.js';
import { substitute } from './substitute.js';

const MAX_APPLIED = 500_000;

interface Repository extends Reading {
  overlays: Overlays;
  /** Adds the objects that some of these generate. */
  expand: (resources: readonly Resource[]) => Promise<Resource[]>;
}

interface Applied {
  resource: Resource;
  /** The Flux Kustomization that applies it. */
  by?: Applied;
}

/** Replaces the roots that a Flux Kustomization applies with what it makes of them, once for each cluster. */
export async function throughFlux(
  roots: ReadonlyMap<string, readonly Resource[]>,
  repository: Repository,
): Promise<Resource[]> {
  const { attempt, files } = repository;
  const all = [...roots.values()].flat();
  const syncs = all.filter(({ type }) => type === FLUX_KUSTOMIZATION);
  if (syncs.length === 0) return all;

  const nested = new Set<Resource['origin']>();
  for (const sync of syncs) {
    const { resources = [] } = (await attempt(sync.origin.file, async () => [await run(sync, repository)]))[0] ?? {};
    for (const { origin } of resources)
      if (origin !== sync.origin && files.supersedes(sync.via[0] ?? sync.origin.file, origin.file)) nested.add(origin);
  }

  const taken = new Set<string>();
  const entries: Applied[] = syncs.filter(({ origin }) => !nested.has(origin)).map((resource) => ({ resource }));
  const applied: Applied[] = [];
  const pending = [...entries];
  for (const sync of pending) {
    const resource = { ...sync.resource, data: substitute(sync.resource.data, inlineVariables(sync.by)) };
    for (const { parts, resources } of await attempt(resource.origin.file, async () => [
      await run(resource, repository),
    ])) {
      for (const part of parts) if (files.supersedes(resource.via[0] ?? resource.origin.file, part)) taken.add(part);
      const children = resources.map((child) => ({ resource: child, by: sync }));
      for (const child of children) applied.push(child);
      pending.push(...children.filter((child) => child.resource.type === FLUX_KUSTOMIZATION && !isOwnAncestor(child)));
    }
    if (applied.length > MAX_APPLIED) {
      const message = `Flux Kustomizations apply more than ${MAX_APPLIED} objects. Check them for a loop.`;
      throw new CannotRun('limit-exceeded', message, resource.origin);
    }
  }
  const untouched = [...roots].flatMap(([path, resources]) => (taken.has(path) ? [] : resources));
  const cluster = new Cluster([...untouched, ...applied.map(({ resource }) => resource)]);
  return [...untouched, ...substituted(applied, cluster)];
}

async function run(
  sync: Resource,
  { overlays, files, expand, remotes }: Repository,
): Promise<{ parts: string[]; resources: Resource[] }> {
  const spec = mappingAt(sync.data, 'spec');
  const folder = appliedFolder(sync, files);
  // Any source may be this repository, but every repository has a root: there, only Flux's own source counts.
  if (folder === undefined || (folder === '' && textAt(spec, 'sourceRef', 'name') !== 'flux-system')) {
    return { parts: [], resources: [] };
  }
  if (files.under(folder).length === 0 && !folder.includes('${'))
    remotes.push({ source: folder, place: sync.origin, names: [nameOf(sync)] });
  const parts = overlays.partsOf(folder);
  const components = textsAt(spec, 'components').flatMap((path) => resolvePath(folder, path) ?? []);
  const built: (readonly Resource[])[] = [];
  for (const part of parts) built.push(await overlays.build(part));
  const settings = new Map(spec).set('namespace', at(spec, 'targetNamespace') ?? NULL);
  const appliesItself = sync.origin.file.startsWith(`${folder}/`) && sync.via.length <= 1;
  const via = appliesItself ? [folder] : [...(sync.via.length > 0 ? sync.via : [folderOf(sync.origin.file)]), folder];
  const resources = await overlays.apply(built.flat(), settings, folder);
  return {
    parts: [...parts, ...components],
    resources: await expand(resources.map((resource) => ({ ...resource, via }))),
  };
}

/** An OCI artifact or a bucket is often made of one folder, so there the path may start at any folder above. */
function appliedFolder({ data, origin }: Resource, files: Files): string | undefined {
  const path = resolvePath('', (textAt(data, 'spec', 'path') ?? '').replace(/^\//, ''));
  const isArtifact = (textAt(data, 'spec', 'sourceRef', 'kind') ?? 'GitRepository') !== 'GitRepository';
  if (!path || !isArtifact || files.under(path).length > 0) return path;
  for (let base = folderOf(origin.file); base !== ''; base = folderOf(base)) {
    if (files.under(`${base}/${path}`).length > 0) return `${base}/${path}`;
  }
  return path;
}

function isOwnAncestor({ resource, by }: Applied): boolean {
  for (let above = by; above; above = above.by) if (above.resource.origin === resource.origin) return true;
  return false;
}

/** Enough to find a nested Kustomization's path, before it is known which ConfigMaps there are. */
function inlineVariables(sync: Applied | undefined): Mapping {
  return mappingAt(sync?.resource.data, 'spec', 'postBuild', 'substitute');
}

function substituted(applied: readonly Applied[], cluster: Cluster): Resource[] {
  const known = new Map<Applied, Mapping | undefined>();

  function variablesOf(sync: Applied): Mapping | undefined {
    if (known.has(sync)) return known.get(sync);
    const resource = resolve(sync);
    const postBuild = at(resource.data, 'spec', 'postBuild');
    const configMaps = itemsAt(postBuild, 'substituteFrom')
      .filter((reference) => textAt(reference, 'kind') === 'ConfigMap')
      .map((reference) => cluster.configMap(resource, textAt(reference, 'name') ?? ''));
    known.set(sync, postBuild && mergeAll([...configMaps, at(postBuild, 'substitute')]));
    return known.get(sync);
  }

  function resolve({ resource, by }: Applied): Resource {
    const variables = by && variablesOf(by);
    const isExempt = ['labels', 'annotations'].some(
      (key) => textAt(resource.data, 'metadata', key, 'kustomize.toolkit.fluxcd.io/substitute') === 'disabled',
    );
    return variables && !isExempt ? { ...resource, data: substitute(resource.data, variables) } : resource;
  }

  return applied.map(resolve);
}
