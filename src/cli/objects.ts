// Reads the Kubernetes objects that a command is pointed at.
import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { isRecord, listAt, stringAt, valueAt } from '../core/values.js';
import { parseManifests } from '../policy/manifests.js';
import { directoryTree } from '../tree/directory-tree.js';
import type { YamlDocument } from '../yaml/document.js';
import type { Terminal } from './terminal.js';

const STANDARD_INPUT = 'standard input';

/** Each of `names` is a file, a folder or `-`. Throws CannotRun unless each holds some object. */
export async function readObjects(terminal: Terminal, names: readonly string[]): Promise<YamlDocument[]> {
  const found: YamlDocument[][] = [];
  for (const name of names) {
    const objects = name === '-' ? objectsIn(await terminal.input(), STANDARD_INPUT) : await objectsAt(terminal, name);
    if (objects.length === 0) {
      const message = `There is no Kubernetes object in ${name === '-' ? STANDARD_INPUT : name}. Give YAML or JSON manifests.`;
      throw new CannotRun('usage', message);
    }
    found.push(objects);
  }
  return found.flat();
}

async function objectsAt({ cwd, host }: Terminal, name: string): Promise<YamlDocument[]> {
  const path = resolve(cwd, name);
  if (!reading(name, () => statSync(path)).isDirectory())
    return objectsIn(
      reading(name, () => readFileSync(path)),
      name,
    );
  const tree = directoryTree(path, host);
  const found: YamlDocument[][] = [];
  for await (const [file, content] of tree.readMany(
    (await tree.list()).filter((each) => /\.(ya?ml|json)$/i.test(each)),
  )) {
    if (content instanceof CannotRun) throw content;
    // A folder may hold values files and the like beside its manifests.
    found.push(documentsIn(content, join(name, file)).filter(isObject));
  }
  return found.flat();
}

export function objectsIn(content: Buffer, file: string): YamlDocument[] {
  const documents = documentsIn(content, file);
  const other = documents.find((each) => !isObject(each));
  if (!other) return documents;
  const message =
    'This is not a Kubernetes object: it has no `kind`. Give manifests, or what `kubectl get -o yaml` prints.';
  throw new CannotRun('invalid-file', message, { file, line: other.lineOf([]) });
}

function documentsIn(content: Buffer, file: string): YamlDocument[] {
  // A repeated key is most often two objects with no `---` between them, of which the first would be lost.
  return parseManifests(content, file, { allowDuplicateKeys: false }).flatMap(itemsOf);
}

function isObject({ value }: YamlDocument): boolean {
  return Boolean(stringAt(value, 'kind'));
}

/** The API server's own lists, such as a ServiceList, leave the kind off their items. `jq .items` gives a bare list. */
function itemsOf(document: YamlDocument): YamlDocument[] {
  const { value } = document;
  const kind = /^(.*)List$/.exec(stringAt(value, 'kind') ?? '')?.[1];
  if (!Array.isArray(value) && (kind === undefined || valueAt(value, 'items') === undefined)) return [document];
  const start = Array.isArray(value) ? [] : ['items'];
  return listAt(value, ...start).flatMap((item, index) =>
    itemsOf({
      ...document,
      value: kind && isRecord(item) ? { kind, ...item } : item,
      lineOf: (path) => document.lineOf([...start, index, ...path]),
      textOf: (path) => document.textOf([...start, index, ...path]),
    }),
  );
}

function reading<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new CannotRun('usage', `${name} cannot be read: ${messageOf(cause)}. Name a file or a folder of manifests.`, {
      cause,
    });
  }
}
