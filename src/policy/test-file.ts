import { CannotRun } from '../core/cannot-run.js';
import { isRecord, listAt } from '../core/values.js';
import type { YamlDocument } from '../yaml/document.js';
import type { Path } from '../yaml/nodes.js';
import { respelt, textOf } from './manifests.js';

/** One document of a test file. */
export interface Test {
  file: string;
  line: number;
  /** The document, with the names of the fields that matter here respelt. */
  fields: Record<string, unknown>;
  expectations: Expectation[];
  checks: { line: number; fields: unknown }[];
  references: Reference[];
  lineOf(path: Path): number;
}

/** An entry of `results`. */
export interface Expectation {
  line: number;
  /** Without its namespace, which Kyverno ignores. */
  policy: string;
  namespace: string;
  rule: string;
  result: string;
  subjects: Subject[];
  /** Whether it names a file with the patched or generated object. */
  comparesObject: boolean;
  fields: Record<string, unknown>;
}

export interface Subject {
  /** `name` or `namespace/name`. Absent where the row covers every resource. */
  name?: string;
  kind: string;
}

/** A path as the test writes it, and the field that holds it. */
export interface Reference {
  field: string;
  path: string;
  line: number;
}

export const OBJECT_FIELDS = ['patchedResources', 'generatedResource', 'generatedResources'];
export const PAYLOAD_FIELDS = ['jsonPayload', 'jsonPayloads', 'httpPayloads', 'envoyPayloads'];
export const RESOURCE_FIELDS = ['resources', 'targetResources', 'paramResources'];
export const ROW_PATH_FIELDS = [...OBJECT_FIELDS, 'cloneSourceResource'];

const PATH_FIELDS = [
  'policies',
  ...RESOURCE_FIELDS,
  ...PAYLOAD_FIELDS,
  'exceptions',
  'variables',
  'userinfo',
  'context',
  'clusterResources',
];
const TEST_FIELDS = [...PATH_FIELDS, 'results', 'checks', 'globalContextEntries'];
const ROW_FIELDS = [...ROW_PATH_FIELDS, 'policy', 'rule', 'result', 'kind', 'resources', 'resourceSpecs'];

export function readTest(document: YamlDocument): Test {
  const { file } = document;
  const lineOf = (path: Path): number => document.lineOf(path);
  const refuse = (path: Path, problem: string): never => {
    throw new CannotRun('test-load-error', `${problem}. Correct the test file.`, { file, line: lineOf(path) });
  };
  const listOf = (parent: Record<string, unknown>, at: Path, field: string): unknown[] => {
    const value = parent[field] ?? [];
    return Array.isArray(value) ? value : refuse([...at, field], `\`${field}\` must be a list`);
  };
  const referencesOf = (parent: Record<string, unknown>, at: Path, names: readonly string[]): Reference[] =>
    names.flatMap((field) =>
      [parent[field]]
        .flat()
        .map((path, index) => ({ field, path: textOf(path), line: lineOf([...at, field, index]) }))
        .filter(({ path }) => path !== ''),
    );

  if (!isRecord(document.value)) refuse([], 'A test must be a mapping with `policies`, `resources` and `results`');
  const fields = respelt(document.value, TEST_FIELDS);
  const references = referencesOf(fields, [], PATH_FIELDS);
  const expectations = listOf(fields, [], 'results').map((entry, index) => {
    const at = ['results', index];
    const row = isRecord(entry) ? respelt(entry, ROW_FIELDS) : refuse(at, 'A row of `results` must be a mapping');
    references.push(...referencesOf(row, at, ROW_PATH_FIELDS));
    return expectationOf(row, listOf(row, at, 'resources'), lineOf(at));
  });
  if (fields.globalContextEntries !== undefined) {
    fields.globalContextEntries = listOf(fields, [], 'globalContextEntries').map((value, index) => {
      const entry = respelt(value, ['resourceFiles']);
      references.push(...referencesOf(entry, ['globalContextEntries', index], ['resourceFiles']));
      return entry;
    });
  }
  const checks = listOf(fields, [], 'checks').map((check, i) => ({ line: lineOf(['checks', i]), fields: check }));
  return { file, line: lineOf([]), fields, expectations, checks, references, lineOf };
}

/** The files with a row's patched or generated objects, as it writes them. */
export function objectFilesOf({ fields }: Pick<Expectation, 'fields'>): string[] {
  return OBJECT_FIELDS.flatMap((field) => fields[field])
    .map(textOf)
    .filter(Boolean);
}

function expectationOf(row: Record<string, unknown>, names: unknown[], line: number): Expectation {
  const kind = textOf(row.kind);
  const subjects = [
    ...names.map((name) => ({ name: textOf(name), kind })),
    ...listAt(row, 'resourceSpecs').map((value) => {
      const spec = respelt(value, ['namespace', 'name', 'kind']);
      const name = [textOf(spec.namespace), textOf(spec.name)].filter(Boolean).join('/');
      return { name, kind: textOf(spec.kind) || kind };
    }),
  ];
  const [policy = '', namespace = ''] = textOf(row.policy).split('/').reverse();
  return {
    line,
    policy,
    namespace,
    rule: textOf(row.rule),
    result: textOf(row.result),
    subjects: subjects.length > 0 ? subjects : [{ kind }],
    comparesObject: objectFilesOf({ fields: row }).length > 0,
    fields: row,
  };
}
