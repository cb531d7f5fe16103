import { CannotRun } from '../../core/cannot-run.js';
import { Allowance } from '../allowance.js';
import { at, itemsAt, mapping, mappingAt, Scalar, scalarAt, textAt, textsAt, type Data } from '../data/data.js';
import { mergeAll, mergePatch, setAt } from '../data/merge.js';
import { folderOf, inFolder, resolvePath, type Files } from '../files.js';
import { isRemote } from '../remote.js';
import { generateConfigMap } from './config-maps.js';
import { applyPatch, patchesOf, transformersOf } from './patches.js';
import { applyReplacement } from './replacements.js';
import { nameOf, namesOf, namespaceOf, type Resource } from './resource.js';

const MAX_OBJECTS = 100_000;
const MAX_DEPTH = 100;
const FILE_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const PRODUCTION = /(?:^|\/)(?:prod|prd|production|live)$/;

export function isKustomization(path: string): boolean {
  return /(?:^|\/)(?:kustomization\.ya?ml|Kustomization)$/.test(path);
}

interface Manifests {
  /** By file. */
  objects: ReadonlyMap<string, readonly Resource[]>;
  /** By folder. */
  kustomizations: ReadonlyMap<string, Data>;
  /** The names of the ConfigMaps that may hold values or variables. */
  wantedNames: ReadonlySet<string>;
}

/** Builds kustomizations as kustomize would, but only the objects that concern charts. */
export class Overlays {
  private readonly components = new Allowance(MAX_OBJECTS, 'uses of a component');
  private readonly built = new Map<string, Resource[]>();

  constructor(
    private readonly manifests: Manifests,
    private readonly files: Files,
  ) {}

  /** The kustomizations that no other includes, and the files that none of those reaches. */
  roots(): string[] {
    const { kustomizations, objects } = this.manifests;
    const folders = [...kustomizations.keys()].filter((folder) => !this.files.isExcluded(this.fileOf(folder)));
    const included = new Set(
      folders.flatMap((folder) => this.inputsOf(folder).filter((input) => this.supersedes(folder, input))),
    );
    const tops = folders.filter((folder) => !included.has(folder));
    const reached = new Set(tops);
    for (const path of reached) {
      for (const input of this.inputsOf(path)) if (this.supersedes(path, input)) reached.add(input);
    }
    const loose = [...objects.keys()].filter((file) => !reached.has(file) && !this.files.isExcluded(file));
    return [...tops, ...loose];
  }

  /** A kustomization's own file, or the path itself if that is a file of objects. */
  fileOf(path: string): string {
    return FILE_NAMES.map((name) => inFolder(path, name)).find((file) => this.files.has(file)) ?? path;
  }

  private supersedes(folder: string, input: string): boolean {
    const isComponent = textAt(this.manifests.kustomizations.get(input), 'kind') === 'Component';
    // An overlay that is made from its neighbour `prod` does not replace it.
    const isProduction = PRODUCTION.test(input) && folderOf(input) === folderOf(folder);
    if (isComponent || (!isProduction && this.files.supersedes(folder, input))) return true;
    return patchesOf(this.manifests.kustomizations.get(folder), folder).some(({ path }) => path === input);
  }

  has(folder: string): boolean {
    return this.manifests.kustomizations.has(folder);
  }

  private inputsOf(folder: string): string[] {
    const settings = this.manifests.kustomizations.get(folder);
    if (!settings) return [];
    const patches = patchesOf(settings, folder).flatMap(({ path }) => path ?? []);
    return [...paths(settings, folder, 'resources', 'bases', 'components'), ...patches];
  }

  /** What Flux applies for a path: its kustomization, or else all that lies below it. */
  partsOf(folder: string): string[] {
    const { kustomizations, objects } = this.manifests;
    if (kustomizations.has(folder)) return [folder];
    const parts = new Set<string>();
    for (const file of this.files.under(folder)) {
      let part = objects.has(file) ? file : undefined;
      for (let above = folderOf(file); above.length > folder.length; above = folderOf(above)) {
        if (kustomizations.has(above)) part = above;
      }
      if (part !== undefined) parts.add(part);
    }
    return [...parts];
  }

  /** The objects of a file or a kustomization. */
  async build(path: string, within: readonly string[] = []): Promise<readonly Resource[]> {
    const settings = this.manifests.kustomizations.get(path);
    if (!settings) return this.manifests.objects.get(path) ?? [];
    const resources = this.built.get(path) ?? (await this.apply([], settings, path, within));
    this.built.set(path, resources);
    return resources;
  }

  /** Adds a kustomization's objects to `given`, and transforms them all. */
  async apply(
    given: readonly Resource[],
    settings: Data,
    folder: string,
    within: readonly string[] = [],
  ): Promise<Resource[]> {
    let resources = [...given];
    if (within.includes(folder)) return resources;
    const inner = [...within, folder];
    for (const path of paths(settings, folder, 'resources', 'bases')) {
      for (const resource of await this.build(path, inner)) resources.push(resource);
      if (resources.length > MAX_OBJECTS || inner.length > MAX_DEPTH) {
        const message = `The kustomization in ${folder} has over ${MAX_OBJECTS} objects or ${MAX_DEPTH} levels. Split it.`;
        throw new CannotRun(
          'limit-exceeded',
          message,
          itemsAt(settings, 'resources').map((item) => scalarAt(item))[0]?.place,
        );
      }
    }
    for (const generator of itemsAt(settings, 'configMapGenerator')) {
      if (!this.manifests.wantedNames.has(textAt(generator, 'name') ?? '')) continue;
      resources = await generateConfigMap(resources, generator, folder, this.files);
    }
    for (const path of paths(settings, folder, 'components')) {
      const component = this.manifests.kustomizations.get(path);
      this.components.spend();
      if (component) resources = await this.apply(resources, component, path, inner);
    }
    resources.push(...this.patchesOfRemoteObjects(resources, settings, folder));
    if (resources.length === 0) return resources;
    for (const patch of patchesOf(settings, folder)) resources = await applyPatch(resources, patch, this.files);
    resources = resources.map((resource) => relabelled(renamed(resource, settings), settings));
    for (const patch of await transformersOf(settings, folder, this.files)) {
      resources = await applyPatch(resources, patch, this.files);
    }
    for (const entry of itemsAt(settings, 'replacements')) {
      const path = resolvePath(folder, textAt(entry, 'path') ?? '/');
      const replacements = path === undefined ? [entry] : ((await this.files.documents(path)) ?? []).flat();
      resources = replacements.reduce(applyReplacement, resources);
    }
    return resources;
  }

  /** A remote base is not read, so a patch is all there is to see of its object. */
  private patchesOfRemoteObjects(known: readonly Resource[], settings: Data, folder: string): Resource[] {
    if (!['resources', 'bases'].some((key) => textsAt(settings, key).some(isRemote))) return [];
    return patchesOf(settings, folder)
      .flatMap(({ path, target }) => (path && !target ? (this.manifests.objects.get(path) ?? []) : []))
      .filter((patch) => !known.some((other) => other.type === patch.type && namesOf(other).includes(nameOf(patch))));
  }
}

function paths(settings: Data, folder: string, ...keys: string[]): string[] {
  return keys.flatMap((key) => textsAt(settings, key)).flatMap((path) => resolvePath(folder, path) ?? []);
}

function renamed(resource: Resource, settings: Data): Resource {
  const namespace = scalarAt(settings, 'namespace');
  const name = `${textAt(settings, 'namePrefix') ?? ''}${nameOf(resource)}${textAt(settings, 'nameSuffix') ?? ''}`;
  if (!namespace && name === nameOf(resource)) return resource;
  const data = setAt(resource.data, ['metadata', 'name'], new Scalar(name));
  return {
    ...resource,
    data: namespace ? setAt(data, ['metadata', 'namespace'], namespace) : data,
    formerNames: namesOf(resource),
    formerNamespaces: [namespaceOf(resource), ...(resource.formerNamespaces ?? [])],
  };
}

function relabelled(resource: Resource, settings: Data): Resource {
  const labels = mergeAll([
    at(settings, 'commonLabels'),
    ...itemsAt(settings, 'labels').map((item) => at(item, 'pairs')),
  ]);
  const annotations = mappingAt(settings, 'commonAnnotations');
  if (labels.size + annotations.size === 0) return resource;
  return { ...resource, data: mergePatch(resource.data, mapping({ metadata: { labels, annotations } })) };
}
