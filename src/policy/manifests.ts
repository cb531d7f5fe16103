import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { boolYaml11Tag, CORE_SCHEMA, intCoreTag, mergeTag } from 'js-yaml';
import { CannotRun } from '../core/cannot-run.js';
import { isRecord, remembered } from '../core/values.js';
import { decodeText } from '../tree/tree.js';
import { parseYaml, type YamlDocument, type YamlOptions } from '../yaml/document.js';
import { objectsOf } from './policy.js';

/** File contents by their path in the tree. */
export type Files = ReadonlyMap<string, Buffer>;

/** Kubernetes reads YAML 1.1, where `yes` is true and `0755` is octal, but leaves `12:30` a string. */
const KUBERNETES_SCHEMA = CORE_SCHEMA.withTags(mergeTag, boolYaml11Tag, {
  ...intCoreTag,
  resolve: (source, ...rest) => (/^0[0-7]+$/.test(source) ? parseInt(source, 8) : intCoreTag.resolve(source, ...rest)),
});

/** The documents that are not empty, read as Kubernetes tools read them. */
export function parseManifests(content: Buffer, file: string, options: YamlOptions = {}): YamlDocument[] {
  const lenient = { schema: KUBERNETES_SCHEMA, allowDuplicateKeys: true, ...options };
  return parseYaml(decodeText(content), file, lenient).filter(({ value }) => value !== null);
}

const parsedObjects = new WeakMap<Buffer, readonly unknown[]>();

/** The objects in a file that Kyverno reads for itself. None if it is missing or broken, which Kyverno reports. */
export function objectsIn(content: Buffer | undefined): readonly unknown[] {
  try {
    return content
      ? remembered(parsedObjects, content, () => parseManifests(content, '').map(({ value }) => value))
      : [];
  } catch (error) {
    if (error instanceof CannotRun) return [];
    throw error;
  }
}

/** `files`, with each object of those at `paths` replaced. A file in which `edit` changes nothing keeps its bytes. */
export function withObjects(files: Files, paths: readonly string[], edit: (object: YamlDocument) => unknown): Files {
  const edited = new Map(files);
  for (const [file, content] of files) {
    if (!paths.includes(file)) continue;
    const objects = parseManifests(content, file).flatMap(objectsOf);
    const values = objects.map(edit);
    if (values.some((value, index) => value !== objects[index]?.value)) edited.set(file, formatManifests(values));
  }
  return edited;
}

/** Go ignores the case of a field's name, so `Policies:` must not be able to name files that nobody checked. */
function isField(key: string, field: string): boolean {
  return key.toUpperCase().toLowerCase() === field.toLowerCase();
}

/** A mapping with `fields` spelt as they are given here. */
export function respelt(value: unknown, fields: readonly string[]): Record<string, unknown> {
  const entries = Object.entries(isRecord(value) ? value : {});
  return Object.fromEntries(entries.map(([key, item]) => [fields.find((f) => isField(key, f)) ?? key, item]));
}

/** The value or list items under every spelling of `field`. */
export function valuesOf(value: unknown, field: string): unknown[] {
  return Object.entries(isRecord(value) ? value : {}).flatMap(([key, item]) => (isField(key, field) ? item : []));
}

/** A scalar as Go reads it into a string field; '' for anything else. */
export function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}

/** The final line end matters: without one, Kubernetes' reader loses a last line that exactly fills its buffer. */
export function formatManifests(values: readonly unknown[]): Buffer {
  return Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join('---\n'));
}

export function writeCopy(directory: string, files: Iterable<readonly [string, Buffer | string]>): void {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
}
