import { dump, SCALAR_STYLE } from 'js-yaml';
import { CannotRun } from '../../core/cannot-run.js';
import { lineFinder, parseNodes } from '../../yaml/document.js';
import type { CollectionNode, ScalarNode, YamlNode } from '../../yaml/nodes.js';
import {
  Encoded,
  mapScalars,
  NULL,
  Rendered,
  Scalar,
  toPlain,
  type Data,
  type Locator,
  type Mapping,
  type Primitive,
} from './data.js';
import { unknown } from './unknown.js';

const WORDS = new Map<string, Primitive>([
  ...'y Y yes Yes YES on On ON true True TRUE'.split(' ').map((word) => [word, true] as const),
  ...'n N no No NO off Off OFF false False FALSE'.split(' ').map((word) => [word, false] as const),
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, null] as const),
]);
const OCTAL = /^0[0-7]+$/;
const NUMBER = /^(?:0x[\da-f]+|0o[0-7]+|0b[01]+|(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?)$/i;

/** An unquoted scalar as Helm and kubectl read it: YAML 1.1, but without dates or base 60. */
export function plainValue(text: string): Primitive {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  const digits = text.replace(/^[-+]|_/g, '');
  const size = OCTAL.test(digits) ? parseInt(digits, 8) : NUMBER.test(digits) ? Number(digits) : NaN;
  if (!Number.isFinite(size)) return text;
  return text.startsWith('-') ? -size : size;
}

export function fileLocator(file: string, text: string): Locator {
  const lineAt = lineFinder(text);
  return (offset) => ({ file, line: lineAt(offset) });
}

/** A file's text as a value, or an unknown where there is no such file. */
export function fileScalar(path: string, text: string | undefined): Scalar {
  return text === undefined ? unknown(`file ${path}`) : new Scalar(text, text, fileLocator(path, text));
}

/** Every document of a YAML or JSON text. Of two equal keys the last wins, as in most Kubernetes tools. */
export function parseDocuments(text: string, file: string, locator = fileLocator(file, text)): Data[] {
  const collections = new Map<YamlNode, Data>();

  function convert(node: YamlNode): Data {
    if (node.kind === 'scalar') return scalar(node);
    if (node.kind !== 'alias') return node.kind === 'mapping' ? entries(node) : node.children.map(convert);
    if (!node.target) {
      const message = `${file} is not valid YAML: ${text.slice(node.start, node.end)} has no anchor. Correct it.`;
      throw new CannotRun('invalid-file', message, locator(node.start));
    }
    const data = collections.get(node.target) ?? convert(node.target);
    collections.set(node.target, data);
    return data;
  }

  function scalar(node: ScalarNode): Scalar {
    const written = node.text();
    const isText = node.tag === undefined ? node.event.style !== SCALAR_STYLE.PLAIN : node.tag === '!!str';
    return new Scalar(isText ? written : plainValue(written), written, locator, node.start);
  }

  function entries({ children }: CollectionNode): Mapping {
    const result: Mapping = new Map();
    let key: Data | undefined;
    for (const child of children) {
      const data = convert(child);
      if (!key && !(data instanceof Scalar)) {
        const message = `${file} is not valid YAML: a key is a list or a mapping. Put quotes around {{ placeholders }}.`;
        throw new CannotRun('invalid-file', message, locator(child.start));
      }
      if (key instanceof Scalar && key.text === '<<') inherit(result, data);
      else if (key instanceof Scalar) result.set(String(key.value), data);
      key = key ? undefined : data;
    }
    return result;
  }

  return parseNodes(text, file).map(convert);
}

function inherit(heir: Mapping, merged: Data): void {
  for (const parent of [merged].flat()) {
    if (parent instanceof Map) for (const [key, value] of parent) if (!heir.has(key)) heir.set(key, value);
  }
}

/** YAML that is held in a string of another file. */
export function parseEmbedded(holder: Scalar): Data {
  return embeddedDocuments(holder)[0] ?? NULL;
}

export function embeddedDocuments(holder: Scalar): Data[] {
  if (holder instanceof Encoded) return [holder.data];
  const locator = embeddedLocator(holder);
  const { file, line = 1 } = locator(0);
  try {
    const documents = parseDocuments(holder.text, file, locator);
    return holder.located
      ? documents
      : documents.map((data) => mapScalars(data, ({ value, text }) => new Scalar(value, text)));
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    throw new CannotRun(error.code, `A text in ${error.message}`, { file, line: line + (error.line ?? 1) - 1 });
  }
}

/** Places offsets within a string that is itself somewhere in a file. */
export function embeddedLocator(holder: Scalar): Locator {
  if (holder instanceof Rendered) return holder.within;
  const lineAt = lineFinder(holder.text);
  return (offset) => {
    const { file, line = 1 } = holder.place ?? { file: 'a generated text' };
    return { file, line: line + lineAt(offset) - 1 };
  };
}

export function toYaml(data: Data | undefined): string {
  return dump(toPlain(data), { lineWidth: -1 });
}
