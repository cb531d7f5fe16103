import { CannotRun } from '../core/cannot-run.js';
import { insidePath } from '../tree/paths.js';
import type { Tree } from '../tree/tree.js';
import { scalarAt, type Data, type Scalar } from './data/data.js';
import { parsePath } from './data/set-syntax.js';
import { isUnknown } from './data/unknown.js';
import { Files } from './files.js';
import { literalsOf } from './languages/hcl/literals.js';
import type { Pin, PinPointer } from './pin.js';
import { Values } from './values.js';

/** The pin that the configuration points at. In a file of several documents, the first that has the path. */
export async function readPointer(tree: Tree, chart: string, pointer: PinPointer): Promise<Pin> {
  const { path, repository = '', valueFiles = [] } = pointer;
  const file = insidePath(pointer.file);
  const files = new Files(tree, []);
  const documents = await documentsOf(file, files);
  if (!documents) throw new CannotRun('pin-not-found', `${file} does not exist. Correct \`file\` under \`pins\`.`);
  const written = find(documents, path);
  if (!written || isUnknown(written)) {
    const message = `${file} has no version at ${path}. Correct \`path\` under \`pins\`, as in spec.images[0].tag.`;
    throw new CannotRun('pin-not-found', message, { file });
  }
  const line = written.place?.line ?? 1;
  const version = versionIn(written.text.trim());
  if (version === undefined) {
    const message = `${written.text} at ${path} names no tag. Add one, as in registry/image:v1.2.3@sha256:….`;
    throw new CannotRun('unreadable-pin', message, { file, line });
  }
  return {
    chart,
    version,
    repository: repository.replace(/\/+$/, ''),
    file,
    line,
    format: 'pointer',
    environment: `${path} in ${file}`,
    async values() {
      const values = new Values(files);
      for (const name of valueFiles) {
        if ((await files.text(insidePath(name))) === undefined) {
          throw new CannotRun('invalid-config', `${name} does not exist. Correct \`valueFiles\` under \`pins\`.`);
        }
        await values.addFile('', name);
      }
      return values.result();
    },
  };
}

async function documentsOf(file: string, files: Files): Promise<Data[] | undefined> {
  const text = await files.text(file);
  if (text === undefined || !/\.(?:tf|tofu|tfvars|hcl)$/.test(file)) return files.documents(file);
  const { hcl } = await import('./languages/hcl/parser.js');
  return [literalsOf(hcl.parseFile(text, file))];
}

function find(documents: readonly Data[], path: string): Scalar | undefined {
  const steps = parsePath(path);
  return documents.map((document) => scalarAt(document, ...steps)).find(Boolean);
}

/** The text itself, or the tag of an image reference, or the ref of a git or release URL. */
function versionIn(text: string): string | undefined {
  const inUrl = /[?&](?:ref|version)=([^&]+)|\/releases\/download\/([^/]+)\//.exec(text);
  if (inUrl) return inUrl[1] ?? inUrl[2];
  if (!text.includes(':')) return /^[^/]*\.[a-z]+\//.test(text) ? undefined : text;
  return /:([^:/]+)$/.exec(text.replace(/@?sha256:[\da-f]+$/, ''))?.[1];
}
