import { posix } from 'node:path';
import type { Code } from '../core/codes.js';
import type { Finding } from '../core/finding.js';
import { uniqueBy } from '../core/values.js';
import { listed, quoted } from '../core/words.js';
import type { Host } from '../host/host.js';
import type { Tree } from '../tree/tree.js';
import { withRepeatsMarked } from './repeats.js';
import { counts, type Row } from './row.js';
import { runSuites } from './run-suites.js';
import { parseSelector, type Selector } from './selector.js';
import { DEFAULT_TEST_FILE, loadSuites, type Suite } from './suites.js';
import { compareWithCluster } from './version.js';

export type { Row };

/** What the configuration says. It changes how a run is reported, and not what runs. */
export interface TestSettings {
  /** The cluster's. */
  kyvernoVersion?: string;
  warn?: readonly Code[];
}

interface TestOptions extends TestSettings {
  /** Folders, test files or globs. */
  paths: readonly string[];
  fileName?: string;
  /** As for `kyverno test -t`. */
  selector?: string;
}

export interface TestRun {
  findings: Finding[];
  rows: Row[];
  /** Without repeats. */
  evaluated: number;
  /** The version that ran. Absent where there was nothing to run. */
  kyverno?: string;
}

/** Runs Kyverno test suites, and finds every row that `kyverno test` would let pass without checking it. */
export async function runPolicyTests(tree: Tree, host: Host, options: TestOptions): Promise<TestRun> {
  const { paths, fileName = DEFAULT_TEST_FILE } = options;
  const selects = parseSelector(options.selector);
  const loaded = await loadSuites(tree, paths, fileName);
  const suites = loaded.suites.filter((suite) => !options.selector || hasSelectedRow(suite, selects));
  const { version: kyverno, bySuite } = await runSuites(host, suites);
  const results = [...bySuite.values()];

  const rows = withRepeatsMarked(
    [...bySuite].flatMap(([suite, result]) => result.rows.filter(selects).map((row): [Row, Suite] => [row, suite])),
  );
  const findings = [
    ...loaded.findings,
    ...results.flatMap((result) => result.findings),
    ...rows.flatMap((row) => row.finding ?? []),
  ];
  if (rows.length === 0 && !findings.some(({ severity }) => severity === 'error')) {
    findings.push(noTests(loaded.suites.length > 0 ? options.selector : undefined, paths, fileName));
  }
  const distinct = uniqueBy(findings, (finding) => JSON.stringify(finding)).sort(byPlace);
  const evaluated = rows.filter(counts).length;
  return withSettings({ findings: distinct, rows, evaluated, kyverno }, options);
}

function withSettings(run: TestRun, { kyvernoVersion, warn = [] }: TestSettings): TestRun {
  const mismatch = run.kyverno === undefined ? [] : compareWithCluster(run.kyverno, kyvernoVersion);
  const lowered = (finding: Finding): Finding =>
    warn.includes(finding.code) ? { ...finding, severity: 'warning' } : finding;
  return {
    ...run,
    findings: [...mismatch, ...run.findings].map(lowered),
    rows: run.rows.map((row) => (row.finding ? { ...row, finding: lowered(row.finding) } : row)),
  };
}

/** The test files under `paths` and every file that they read. Runs nothing. */
export async function testInputs(tree: Tree, paths: readonly string[]): Promise<string[]> {
  return (await loadSuites(tree, paths, DEFAULT_TEST_FILE)).inputs;
}

// A selected suite is run whole, because one row can name the clone source that another needs.
function hasSelectedRow({ expectations }: Suite, selects: Selector): boolean {
  return expectations.some(({ policy, rule, subjects }) =>
    subjects.some(({ name }) => selects({ policy, rule, resource: name })),
  );
}

function noTests(selector: string | undefined, paths: readonly string[], fileName: string): Finding {
  const folders = paths.map((path) => (posix.basename(path) === fileName ? posix.dirname(path) : path || '.'));
  const message =
    selector === undefined
      ? `There is no ${fileName} in ${listed(folders)}. Write one, or correct the path or name.`
      : `No test row matches ${quoted(selector)}. Correct the selector.`;
  return { code: 'no-tests', severity: 'error', message };
}

function byPlace({ file: a = '', line: lineA = 0 }: Finding, { file: b = '', line: lineB = 0 }: Finding): number {
  return a === b ? lineA - lineB : a < b ? -1 : 1;
}
