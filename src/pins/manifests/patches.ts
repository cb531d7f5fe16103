import { CannotRun } from '../../core/cannot-run.js';
import { at, itemsAt, mappingAt, Scalar, scalarAt, textAt, type Data } from '../data/data.js';
import { mergePatch, setAt } from '../data/merge.js';
import { MAX_MATCHED_LENGTH, simplePattern } from '../data/pattern.js';
import { embeddedDocuments } from '../data/yaml.js';
import { resolvePath, type Files } from '../files.js';
import { jsonPatch } from './json-patch.js';
import { nameOf, namesOf, namespaceOf, type Resource } from './resource.js';

interface Patch {
  target?: Data;
  path?: string;
  inline?: Scalar;
}

/** The patches of a kustomization, or of a Flux Kustomization's spec, in the order in which they apply. */
export function patchesOf(settings: Data | undefined, folder: string): Patch[] {
  return ['patchesStrategicMerge', 'patches', 'patchesJson6902']
    .flatMap((key) => itemsAt(settings, key))
    .map((entry) => toPatch(entry, folder));
}

/** The patches among a kustomization's `transformers`, each of which is a file or a text. */
export async function transformersOf(settings: Data, folder: string, files: Files): Promise<Patch[]> {
  const documents: Data[] = [];
  for (const { inline, path } of itemsAt(settings, 'transformers').map((entry) => toPatch(entry, folder))) {
    if (inline) documents.push(...embeddedDocuments(inline));
    else if (path !== undefined) documents.push(...((await files.documents(path)) ?? []));
  }
  return documents
    .filter((document) => /^Patch(?:Json6902)?Transformer$/.test(textAt(document, 'kind') ?? ''))
    .map((document) => toPatch(document, folder));
}

function toPatch(entry: Data, folder: string): Patch {
  const isInline = entry instanceof Scalar && /\n|^\{/.test(entry.text);
  const path = isInline ? undefined : (textAt(entry) ?? textAt(entry, 'path'));
  return {
    target: at(entry, 'target'),
    path: path && resolvePath(folder, path),
    inline: isInline ? entry : (scalarAt(entry, 'patch') ?? scalarAt(entry, 'jsonOp')),
  };
}

export async function applyPatch(resources: readonly Resource[], patch: Patch, files: Files): Promise<Resource[]> {
  const { target, path, inline } = patch;
  if (!resources.some((resource) => selects(target, resource))) return [...resources];
  try {
    const documents = inline ? embeddedDocuments(inline) : path === undefined ? [] : await files.documents(path);
    if (!documents) throw new CannotRun('invalid-file', `${path ?? ''} does not exist.`);
    return documents.reduce<Resource[]>(
      (current, document) => current.flatMap((resource) => patched(resource, document, target)),
      [...resources],
    );
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    const text = inline?.text ?? files.loaded(path ?? '') ?? path ?? '';
    const problem = `a patch for it is unreadable (${error.message})`;
    const isMeant = (resource: Resource): boolean =>
      target ? selects(target, resource) : namesOf(resource).some((name) => text.includes(name));
    return resources.map((resource) => (isMeant(resource) ? { ...resource, problem } : resource));
  }
}

function patched(resource: Resource, patch: Data, target: Data | undefined): Resource[] {
  if (patch instanceof Scalar || !(target ? selects(target, resource) : names(patch, resource))) return [resource];
  if (Array.isArray(patch)) {
    return [{ ...resource, data: jsonPatch(resource.data, patch), formerNames: namesOf(resource) }];
  }
  if (textAt(patch, '$patch') === 'delete') return [];
  // A merge patch has a name and a kind only to find its target.
  const metadata = [...mappingAt(patch, 'metadata')].filter(([key]) => key !== 'name' && key !== 'namespace');
  const changes = new Map([...patch].filter(([key]) => key !== 'kind' && key !== 'apiVersion' && key !== '$patch'));
  return [{ ...resource, data: mergePatch(resource.data, setAt(changes, ['metadata'], new Map(metadata))) }];
}

function names(patch: Data, resource: Resource): boolean {
  const namespace = textAt(patch, 'metadata', 'namespace');
  return (
    textAt(patch, 'kind') === textAt(resource.data, 'kind') &&
    namesOf(resource).includes(nameOf({ data: patch })) &&
    isIn(resource, (own) => namespace === undefined || namespace === own)
  );
}

function isIn(resource: Resource, isWanted: (namespace: string) => boolean): boolean {
  const namespaces = [namespaceOf(resource), ...(resource.formerNamespaces ?? [])];
  return namespaces.some((namespace) => namespace === undefined || isWanted(namespace));
}

/** Whether a patch's `target`, or a replacement's `select`, takes in the object. */
export function selects(target: Data | undefined, resource: Resource): boolean {
  const { data, type } = resource;
  const fits = (key: string, text = ''): boolean => matches(textAt(target, key), text);
  return (
    fits('kind', textAt(data, 'kind')) &&
    fits('group', type.split('.').slice(1).join('.')) &&
    namesOf(resource).some((name) => fits('name', name)) &&
    isIn(resource, (namespace) => fits('namespace', namespace)) &&
    satisfies(textAt(target, 'labelSelector'), at(data, 'metadata', 'labels')) &&
    satisfies(textAt(target, 'annotationSelector'), at(data, 'metadata', 'annotations'))
  );
}

function matches(pattern: string | undefined, text: string): boolean {
  if (pattern === undefined || pattern === text) return true;
  if (/^[\w-]*$/.test(pattern)) return false;
  if (simplePattern(pattern)) return new RegExp(`^(?:${pattern})$`).test(text.slice(0, MAX_MATCHED_LENGTH));
  throw new CannotRun('invalid-file', `The target ${pattern} is not a simple regular expression. Simplify it.`);
}

function satisfies(selector: string | undefined, labels: Data | undefined): boolean {
  return (selector?.split(/,(?![^(]*\))/) ?? []).every((requirement) => {
    const [, not, key = '', operator, list = ''] =
      /^(!?)\s*([^\s!=]+)\s*(!=|==?|notin\b|in\b)?\s*\(?([^)]*)/.exec(requirement.trim()) ?? [];
    const label = textAt(labels, key);
    if (operator === undefined) return (label === undefined) === (not === '!');
    const isListed = list.split(',').some((value) => value.trim() === label);
    return isListed !== (operator === '!=' || operator === 'notin');
  });
}
