import { posix } from 'node:path';
import {
  itemsAt,
  mapping,
  mappingAt,
  Scalar,
  scalarAt,
  textAt,
  textsAt,
  type Data,
  type Mapping,
} from '../data/data.js';
import { setAt } from '../data/merge.js';
import { fileContent, type Files } from '../files.js';
import { namesOf, type Resource } from './resource.js';

/** Runs one entry of `configMapGenerator`. The hash in the name is left out, as references are written without it. */
export async function generateConfigMap(
  resources: readonly Resource[],
  generator: Data,
  folder: string,
  files: Files,
): Promise<Resource[]> {
  const name = scalarAt(generator, 'name');
  const origin = name?.place;
  if (!name || !origin) return [...resources];
  const entries = await entriesOf(generator, folder, files);
  const behavior = textAt(generator, 'behavior') ?? 'create';
  const base = resources.find((resource) => resource.type === 'ConfigMap' && namesOf(resource).includes(name.text));
  if (behavior === 'create' || !base) {
    const metadata = { name, namespace: scalarAt(generator, 'namespace') };
    const data = mapping({ kind: 'ConfigMap', metadata, data: entries });
    return [...resources, { type: 'ConfigMap', data, origin, via: [] }];
  }
  const kept = behavior === 'merge' ? mappingAt(base.data, 'data') : [];
  const data = setAt(base.data, ['data'], new Map([...kept, ...entries]));
  return resources.map((resource) => (resource === base ? { ...base, data } : resource));
}

async function entriesOf(generator: Data, folder: string, files: Files): Promise<Mapping> {
  const read = (name: string): Promise<Scalar> => files.reading((now) => fileContent(now, folder, name));
  const assignments = itemsAt(generator, 'literals').filter((literal) => literal instanceof Scalar);
  for (const name of textsAt(generator, 'envs')) {
    const content = await read(name);
    const file = content.place?.file ?? name;
    const lines = content.text.split(/\r?\n/);
    assignments.push(...lines.map((text, index) => new Scalar(text, text, () => ({ file, line: index + 1 }))));
  }

  const entries: Mapping = new Map();
  for (const assignment of assignments) {
    const [, key, , value = ''] = /^\s*([^#=]+)=(["']?)(.*)\2$/s.exec(assignment.text) ?? [];
    if (key !== undefined) entries.set(key, assignment.with(value));
  }
  for (const entry of textsAt(generator, 'files')) {
    const [key = '', name] = entry.split('=');
    entries.set(name === undefined ? posix.basename(key) : key, await read(name ?? key));
  }
  return entries;
}
