import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { CONFIG_FILE } from '../../config/path.js';
import type { Finding } from '../../core/finding.js';
import { count } from '../../core/words.js';
import { reportOf } from '../../gate/report.js';
import { withClusterKyverno } from '../../policy/cluster-release.js';
import { renderJunit } from '../../policy/junit.js';
import { locateTests, withSlashes } from '../../policy/locate.js';
import { runPolicyTests, type Row, type TestRun, type TestSettings } from '../../policy/run-tests.js';
import { DEFAULT_TEST_FILE } from '../../policy/suites.js';
import { renderFindings } from '../../report/text.js';
import { directoryTree } from '../../tree/directory-tree.js';
import type { Tree } from '../../tree/tree.js';
import { exitCodes } from '../print-report.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

interface Options {
  fileName?: string;
  testCaseSelector?: string;
}

export default async function test(terminal: Terminal, [folders]: [string[]], options: Options): Promise<ExitCode> {
  const { fileName = DEFAULT_TEST_FILE, testCaseSelector: selector } = options;
  const cwd = realpathSync(terminal.cwd);
  const runs: TestRun[] = [];
  for (const [root, paths] of await locateTests(cwd, folders, fileName)) {
    const tree = directoryTree(root);
    const settings = await settingsOf(tree);
    const host = withClusterKyverno(terminal.host, settings.kyvernoVersion);
    const run = await runPolicyTests(tree, host, { paths, fileName, selector, ...settings });
    runs.push(withPaths(run, (file) => withSlashes(relative(cwd, join(root, file)))));
  }

  const rows = runs.flatMap((run) => run.rows);
  const report = reportOf(runs.flatMap((run) => run.findings));
  if (report.findings.some(({ code }) => code === 'tool-failed')) report.conclusion = 'error';
  const kyverno = runs.find((run) => run.kyverno !== undefined)?.kyverno;
  const evaluated = runs.reduce((sum, run) => sum + run.evaluated, 0);
  if (terminal.format === 'json') {
    const brief = rows.map(({ finding, ...row }) => ({ ...row, code: finding?.code }));
    printJson(terminal, { ...report, kyverno, evaluated, rows: brief });
  } else if (terminal.format === 'junit') {
    terminal.print(renderJunit(rows, report.findings));
  } else {
    if (report.findings.length > 0) terminal.print(`${renderFindings(report.findings, terminal.colour)}\n`);
    terminal.print(summaryOf({ rows, findings: report.findings, evaluated, kyverno }));
  }
  return exitCodes[report.conclusion];
}

/** Loading the schema would be a large part of a small run, so it is done only if need be. */
async function settingsOf(tree: Tree): Promise<TestSettings> {
  if (!(await tree.read(CONFIG_FILE))) return {};
  const { loadConfig } = await import('../../config/load.js');
  const config = await loadConfig(tree);
  return { kyvernoVersion: config?.kyverno, warn: config?.warn };
}

function withPaths(run: TestRun, shown: (file: string) => string): TestRun {
  const finding = (each: Finding): Finding => ({ ...each, file: each.file && shown(each.file) });
  const row = (each: Row): Row => ({
    ...each,
    file: shown(each.file),
    policyFile: each.policyFile && shown(each.policyFile),
    finding: each.finding && finding(each.finding),
  });
  return { ...run, findings: run.findings.map(finding), rows: run.rows.map(row) };
}

function summaryOf({ rows, findings, evaluated, kyverno }: TestRun): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const holding = rows.filter(({ finding }) => !finding).length;
  const files = count(new Set(rows.map(({ file }) => file)).size, 'test file');
  const verdict = errors > 0 ? `Failed with ${count(errors, 'error')}` : 'Passed';
  const warnings = findings.length > errors ? `, ${count(findings.length - errors, 'warning')}` : '';
  if (kyverno === undefined) return `${verdict}${warnings}. No test ran.`;
  return `${verdict}${warnings}. ${holding} of ${count(rows.length, 'row')} in ${files} hold, and Kyverno ${kyverno} evaluated ${evaluated}.`;
}
