import { at, textAt, type Data } from '../data/data.js';
import { mergePatch } from '../data/merge.js';
import { inFolder, resolvePath, type Files } from '../files.js';
import { nameOf, namespaceOf, sourcesOf, type Resource } from './resource.js';

const FIXED = ['repoURL', 'path', 'chart', 'targetRevision'];

/** An Application's sources, each under the `.argocd-source*.yaml` files in its folder, which Image Updater writes. */
export function overriddenSources(application: Resource, files: Files): Data[] {
  const name = nameOf(application);
  // Outside Argo CD's own namespace, an Application's name has its namespace in front.
  const suffixes = ['', `-${name}`, `-${namespaceOf(application) ?? ''}_${name}`];
  return sourcesOf(application.data).map((source) => {
    const folder = at(source, 'chart') ? undefined : resolvePath('', textAt(source, 'path') ?? '/');
    if (folder === undefined) return source;
    return suffixes
      .map((suffix) => files.loadedDocuments(inFolder(folder, `.argocd-source${suffix}.yaml`))?.[0])
      .filter((override) => override instanceof Map)
      .reduce<Data>(
        (merged, override) => mergePatch(merged, new Map([...override].filter(([key]) => !FIXED.includes(key)))),
        source,
      );
  });
}
