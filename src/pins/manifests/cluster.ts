import { uniqueBy } from '../../core/values.js';
import { mappingAt, toJson, type Mapping } from '../data/data.js';
import { folderOf } from '../files.js';
import { nameOf, namesOf, namespaceOf, type Resource } from './resource.js';

export interface Reference {
  type: string;
  name: string;
  /** The referrer's, unless given. */
  namespace?: string;
}

/** Follows references between objects. A repository holds many clusters' objects, so the nearest of a name wins. */
export class Cluster {
  readonly secrets: readonly Resource[];
  private index: Map<string, Resource[]> | undefined;

  constructor(
    private readonly resources: readonly Resource[],
    /** Asked for what is not among `resources`. */
    private readonly outer?: Cluster,
  ) {
    this.secrets = [...resources.filter(({ type }) => type === 'Secret'), ...(outer?.secrets ?? [])];
  }

  /** Several where they are equally near and differ. A namespace that is left out matches any. */
  find(from: Resource, { type, name, namespace = namespaceOf(from) }: Reference): Resource[] {
    for (const scope of scopesOf(from)) {
      const named = this.within(scope, type, name);
      const exact = named.filter((resource) => namespaceOf(resource) === namespace);
      const found = exact.length > 0 ? exact : named.filter((resource) => !namespace || !namespaceOf(resource));
      if (found.length === 1) return found;
      if (found.length > 1) return uniqueBy(found, contentOf);
    }
    return this.outer?.find(from, { type, name, namespace }) ?? [];
  }

  /** Like `find`, but never from an overlay that has a referrer of its own, and only where there is no doubt. */
  companion(from: Resource, reference: Reference): Resource | undefined {
    const found = this.find(from, reference).filter(
      ({ via: [scope] }) =>
        scope === undefined ||
        scope === from.via[0] ||
        !this.within(scope, from.type, nameOf(from)).some(({ via }) => via[0] === scope),
    );
    return found.length === 1 ? found[0] : undefined;
  }

  configMap(from: Resource, name: string, namespace?: string): Mapping | undefined {
    const found = this.companion(from, { type: 'ConfigMap', name, namespace });
    return found && mappingAt(found.data, 'data');
  }

  private within(scope: string, type: string, name: string): Resource[] {
    this.index ??= indexByScope(this.resources);
    return this.index.get(`${type} ${name} ${scope}`) ?? [];
  }
}

function indexByScope(resources: readonly Resource[]): Map<string, Resource[]> {
  const index = new Map<string, Resource[]>();
  for (const resource of resources) {
    for (const name of new Set(namesOf(resource))) {
      for (const scope of scopesOf(resource)) {
        const key = `${resource.type} ${name} ${scope}`;
        const known = index.get(key);
        if (known) known.push(resource);
        else index.set(key, [resource]);
      }
    }
  }
  return index;
}

/** From the object's own file, through its folders and the overlays that apply it, out to the repository. */
function scopesOf({ via, origin }: Resource): string[] {
  const scopes = [[...via, origin.file].filter(Boolean).join('/')];
  for (const scope of scopes) if (scope !== '') scopes.push(folderOf(scope));
  return scopes;
}

function contentOf({ data }: Resource): string {
  return toJson([mappingAt(data, 'spec'), mappingAt(data, 'data')]);
}
