import { itemsAt, mapping, textAt } from '../data/data.js';
import { resolvePath } from '../files.js';
import type { Reading } from '../format.js';
import { overriddenSources } from './argo-source.js';
import type { Overlays } from './overlays.js';
import { APPLICATION, nameOf, type Resource } from './resource.js';

type Roots = ReadonlyMap<string, readonly Resource[]>;

/** Adds what Applications make of kustomizations: a base that one installs as it is, and a folder that one patches. */
export async function throughArgo(roots: Roots, overlays: Overlays, { attempt, files }: Reading): Promise<Roots> {
  const result = new Map(roots);
  const [plain, patched] = [new Set<string>(), new Set<string>()];
  for (const application of [...roots.values()].flat().filter(({ type }) => type === APPLICATION)) {
    for (const source of await attempt(application.origin.file, () => overriddenSources(application, files))) {
      const folder = resolvePath('', textAt(source, 'path') ?? '/');
      // Any source may be this repository, but every repository has a root.
      if (!folder || !overlays.has(folder)) continue;
      const patches = itemsAt(source, 'kustomize', 'patches');
      const components = itemsAt(source, 'kustomize', 'components');
      const changes = patches.length + components.length > 0;
      if (files.supersedes(application.origin.file, folder)) (changes ? patched : plain).add(folder);
      const name = changes ? `${folder} by ${nameOf(application)}` : folder;
      if (!changes && result.has(name)) continue;
      const built = await attempt(application.origin.file, async () =>
        overlays.apply(await overlays.build(folder), mapping({ patches, components }), folder),
      );
      result.set(name, [...(result.get(name) ?? []), ...built.map((resource) => ({ ...resource, via: [name] }))]);
    }
  }
  for (const folder of patched) if (!plain.has(folder)) result.delete(folder);
  return result;
}
