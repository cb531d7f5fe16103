import { CannotRun } from '../../../core/cannot-run.js';
import { itemsAt, textAt, toJson, type Data } from '../../data/data.js';
import { folderOf, resolvePath } from '../../files.js';
import type { Reading } from '../../format.js';
import { isKustomization } from '../../manifests/overlays.js';
import { sourcesOf, type Resource } from '../../manifests/resource.js';

const PINNING_KIND = /Application|Helm|OCIRepository|ResourceSet/;

/** What a generated Application adds to a kustomization is not applied, so the pins in that are in doubt. */
export async function refusePatches({ data, origin }: Resource, { files, attempt }: Reading): Promise<void> {
  for (const source of sourcesOf(data).filter(mayChangePins)) {
    const folder = resolvePath('', textAt(source, 'path') ?? '/');
    const file = folder && files.under(folder).find((path) => folderOf(path) === folder && isKustomization(path));
    if (!file || files.isExcluded(origin.file)) continue;
    await attempt(file, () => {
      const message = `An ApplicationSet patches ${folder}, which pinledger does not follow. Move its \`kustomize\` settings to an overlay.`;
      throw new CannotRun('invalid-file', message, origin);
    });
  }
}

function mayChangePins(source: Data): boolean {
  const mayPin = (patch: Data): boolean => !/\bkind\b/.test(toJson(patch)) || PINNING_KIND.test(toJson(patch));
  return itemsAt(source, 'kustomize', 'components').length > 0 || itemsAt(source, 'kustomize', 'patches').some(mayPin);
}
