import { posix } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { blaming, CannotRun } from '../core/cannot-run.js';
import type { Finding } from '../core/finding.js';
import { remembered, stringAt, unique } from '../core/values.js';
import { insidePath, matchFiles } from '../tree/paths.js';
import { decodeText, type Tree } from '../tree/tree.js';
import type { YamlDocument } from '../yaml/document.js';
import { parseManifests, textOf, valuesOf, type Files } from './manifests.js';
import { isCompanion, isMisnamedPolicy, policiesIn, type Policy } from './policy.js';
import { readTest, RESOURCE_FIELDS, ROW_PATH_FIELDS, type Reference, type Test } from './test-file.js';

/** A test with everything that it reads. */
export interface Suite extends Test {
  files: Files;
  /** In the order in which Kyverno loads them. */
  policies: Policy[];
  /** Those of `files` that `policies` names. They may hold bindings too. */
  policyFiles: string[];
}

interface LoadedSuites {
  /** Those that can be run. */
  suites: Suite[];
  findings: Finding[];
  /** The test files and what they read, whether they can be run or not. */
  inputs: string[];
}

export const DEFAULT_TEST_FILE = 'kyverno-test.yaml';

const YAML_FILE = /\.ya?ml$/;

/** What has been read of a tree. Suites share files, and ledgers share suites. */
interface Shelf {
  contents: Map<string, Promise<Buffer | undefined>>;
  policyFiles: Map<string, YamlDocument[]>;
  testFiles: Map<string, Promise<TestFileLoader>>;
}

const shelves = new WeakMap<Tree, Shelf>();

/** Gives the very same `Suite` each time that a tree is asked for a test. */
export async function loadSuites(tree: Tree, paths: readonly string[], fileName: string): Promise<LoadedSuites> {
  const shelf = remembered(shelves, tree, (): Shelf => ({
    contents: new Map(),
    policyFiles: new Map(),
    testFiles: new Map(),
  }));
  const loaded: TestFileLoader[] = [];
  for (const file of await findTestFiles(tree, paths, fileName)) {
    loaded.push(await remembered(shelf.testFiles, file, () => new TestFileLoader(tree, shelf).load(file)));
  }
  return {
    suites: loaded.flatMap(({ suites }) => suites),
    findings: loaded.flatMap(({ findings }) => findings),
    inputs: unique(loaded.flatMap(({ inputs }) => inputs)).sort(),
  };
}

/** Where a path that a test writes lies in the tree. */
export function pathIn({ file }: Test, path: string): string {
  return insidePath(path, posix.dirname(file));
}

export function hasTargets({ references }: Test): boolean {
  return references.some(({ field }) => field === 'targetResources');
}

async function findTestFiles(tree: Tree, paths: readonly string[], fileName: string): Promise<string[]> {
  const plain = paths.map((path) => (path.startsWith('!') ? path : insidePath(path)));
  // Listing a large repository can take longer than the tests.
  if (plain.every((path) => posix.basename(path) === fileName)) {
    const present = await Promise.all(plain.map((path) => tree.read(path).then(Boolean, () => true)));
    const files = plain.filter((_, index) => present[index]);
    if (plain.every((path, index) => present[index] || !/[!*?[{(]/.test(path))) return unique(files).sort();
  }
  return (await matchFiles(tree, paths)).filter((file) => posix.basename(file) === fileName || plain.includes(file));
}

class TestFileLoader {
  readonly suites: Suite[] = [];
  readonly findings: Finding[] = [];
  readonly inputs: string[] = [];

  constructor(
    private readonly tree: Tree,
    private readonly shelf: Shelf,
  ) {}

  async load(file: string): Promise<this> {
    await this.reporting(file, async () => {
      const content = (await this.read(file)) ?? Buffer.alloc(0);
      const documents = parseManifests(content, file, { code: 'test-load-error', allowDuplicateKeys: false });
      if (documents.length === 0) throw new CannotRun('no-tests', 'The test file is empty. Write a test in it.');
      for (const document of documents) await this.reporting(file, () => this.addTest(readTest(document)));
    });
    return this;
  }

  private async reporting(file: string, work: () => Promise<void>): Promise<void> {
    try {
      await blaming({ file }, work);
    } catch (error) {
      if (!(error instanceof CannotRun) || error.transient) throw error;
      this.findings.push(error.toFinding());
    }
  }

  private async addTest(test: Test): Promise<void> {
    const { file } = test;
    const files = new Map<string, Buffer>();
    const policies: Policy[] = [];
    const policyFiles: string[] = [];
    const seen = new Set<string>();
    // Grows on the way, because a file of cluster resources names further files.
    const references = [...test.references];
    for (const reference of references) {
      const key = `${reference.field} ${reference.path}`;
      if (seen.has(key)) continue;
      seen.add(key);
      await blaming({ file, line: reference.line }, async () => {
        const found = await this.resolve(test, reference);
        for (const [path, content] of found) files.set(path, content);
        if (reference.field === 'policies') {
          policies.push(...this.policiesOf(reference, found));
          policyFiles.push(...found.keys());
        }
        if (reference.field === 'clusterResources') references.push(...crdsOf(reference, found));
      });
    }
    this.suites.push({ ...test, files, policies, policyFiles });
  }

  private async resolve(test: Test, reference: Reference): Promise<Files> {
    const { field, path, line } = reference;
    const target = pathIn(test, path);
    const content = await this.read(target);
    const first = RESOURCE_FIELDS.includes(field) ? test.references.find((other) => other.field === field) : undefined;
    if (content) return new Map([[target, content]]);
    // The engine may never need it, and says so itself if it does.
    if (ROW_PATH_FIELDS.includes(field)) return new Map();

    const inside = field === 'policies' || first ? await this.readFolder(target, field === 'policies') : new Map();
    const note = (message: string): void => {
      this.findings.push({ code: 'test-load-error', severity: 'error', message, file: test.file, line });
    };
    const missing = `\`${field}\` names ${path}, which does not exist or holds no YAML file. Correct the path.`;
    const hasSiblings = test.references.some((other) => other.field === field && other.path !== path);
    if (inside.size === 0) {
      if (!first || first === reference) throw new CannotRun('test-load-error', missing);
      note(missing);
    } else if (first && hasSiblings) {
      note(`Kyverno reads the folder ${path} only if it is the sole entry of \`${field}\`. List its files instead.`);
    }
    return inside;
  }

  private async readFolder(folder: string, recursive: boolean): Promise<Files> {
    const files = new Map<string, Buffer>();
    // A missing file is not worth a listing of the repository.
    if (YAML_FILE.test(folder)) return files;
    const prefix = folder === '' ? '' : `${folder}/`;
    const passedOver = recursive ? /(?:^|\/)\./ : /\//;
    for (const path of await this.tree.list()) {
      if (!path.startsWith(prefix) || !YAML_FILE.test(path) || passedOver.test(path.slice(prefix.length))) continue;
      const content = await this.read(path);
      if (content) files.set(path, content);
    }
    return files;
  }

  private policiesOf({ path }: Reference, files: Files): Policy[] {
    const documents = [...files].flatMap(([file, content]) => {
      if (!YAML_FILE.test(file) || posix.basename(file).startsWith('.')) {
        const message = `Kyverno ignores ${path}: a policy file must end in .yaml or .yml and not be hidden. Rename it.`;
        throw new CannotRun('test-load-error', message);
      }
      return remembered(this.shelf.policyFiles, file, () => parseManifests(content, file, { code: 'invalid-policy' }));
    });
    const policies = policiesIn(documents);
    if (policies.length === 0 && !documents.some(({ value }) => isCompanion(stringAt(value, 'kind') ?? ''))) {
      throw new CannotRun('invalid-policy', `${path} holds no policy. Check its \`apiVersion\` and \`kind\`.`);
    }
    for (const document of documents.filter(isMisnamedPolicy)) {
      const message = 'Kyverno does not take this for a policy, and passes over it. Check its `apiVersion` and `kind`.';
      const place = { file: document.file, line: document.lineOf(['kind']) };
      this.findings.push({ code: 'invalid-policy', severity: 'error', message, ...place });
    }
    return policies;
  }

  private async read(path: string): Promise<Buffer | undefined> {
    const content = await remembered(this.shelf.contents, path, () => this.tree.read(path).then(forKyverno));
    if (content) this.inputs.push(path);
    return content;
  }
}

/** kubectl reads UTF-16. Kyverno reads a part of it, and drops the other documents without a word. */
function forKyverno(content: Buffer | undefined): Buffer | undefined {
  return content && getBOMEncoding(content)?.startsWith('utf-16') ? Buffer.from(decodeText(content)) : content;
}

function crdsOf({ line }: Reference, files: Files): Reference[] {
  return [...files]
    .flatMap(([file, content]) => parseManifests(content, file, { code: 'test-load-error', allowDuplicateKeys: false }))
    .flatMap(({ value }) => valuesOf(value, 'spec'))
    .flatMap((spec) => valuesOf(spec, 'crds'))
    .map((path) => ({ field: 'crds', path: textOf(path), line }));
}
