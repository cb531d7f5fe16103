import type { Finding } from '../core/finding.js';
import type { Host } from '../host/host.js';
import { askKyverno, type Reply } from './engine.js';
import { withUnmadeObjects } from './expected-objects.js';
import { judgeChecks, judgeRows, weakRows, withSingleTriggers, type Hearing } from './judge.js';
import { sortAnswers } from './questions.js';
import { crashedOn, rejectedPolicies, stoppedBy } from './rejections.js';
import type { Row } from './row.js';
import type { Suite } from './suites.js';
import { kyvernoVersionOf } from './version.js';
import { runsOf, withoutDeletingConditions, withUnselected } from './workarounds.js';

export interface SuiteResult {
  rows: Row[];
  /** Those that are not a row's own. */
  findings: Finding[];
}

interface Results {
  /** Of the Kyverno that ran. Absent where there was nothing to run. */
  version?: string;
  bySuite: Map<Suite, SuiteResult>;
}

/** A suite as Kyverno was last given it, and what it said. */
type Run = [Suite, Reply];

/** Ledgers often share their tests. A suite is run for the first that asks. */
const started = new WeakMap<Suite, Promise<Results>>();

export async function runSuites(host: Host, suites: readonly Suite[]): Promise<Results> {
  const fresh = suites.filter((suite) => !started.has(suite));
  if (fresh.length > 0) {
    const running = runAfresh(host, fresh);
    for (const suite of fresh) started.set(suite, running);
  }
  const all = await Promise.all(suites.flatMap((suite) => started.get(suite) ?? []));
  const bySuite = new Map<Suite, SuiteResult>();
  for (const [index, suite] of suites.entries()) {
    const result = all[index]?.bySuite.get(suite);
    if (result) bySuite.set(suite, result);
  }
  return { version: all[0]?.version, bySuite };
}

async function runAfresh(host: Host, suites: readonly Suite[]): Promise<Results> {
  // Few suites depend on the version, and waiting for it would be a fifth of a small run.
  const asked = kyvernoVersionOf(host);
  const [version, runs] = await Promise.all([asked, runAll(host, suites, asked)]);
  const bySuite = new Map<Suite, SuiteResult>();
  for (const [suite, own] of runs) bySuite.set(suite, await resultOf(host, suite, own, version));
  return { version, bySuite };
}

async function runAll(host: Host, suites: readonly Suite[], version: Promise<string>): Promise<[Suite, Run[]][]> {
  const plans = await Promise.all(suites.map(async (suite) => [suite, await runsOf(suite, version)] as const));
  const planned = plans.flatMap(([, runs]) => runs);
  const replies = await askKyverno(host, planned, version);

  // Some answers are ambiguous, and call for a second question.
  const refined = new Map<Suite, Suite>();
  const controls = new Map<Suite, Suite>();
  for (const [run, reply] of replies) {
    if ('stopped' in reply) continue;
    const singles = withSingleTriggers(run, sortAnswers(reply));
    const control = withoutDeletingConditions(singles ?? run);
    if (singles) refined.set(run, singles);
    if (control) controls.set(run, control);
  }
  const second = await askKyverno(host, [...refined.values(), ...controls.values()], version);

  const settled = (run: Suite): Run[] => {
    const final = refined.get(run) ?? run;
    const reply = second.get(final) ?? replies.get(run);
    const control = second.get(controls.get(run) ?? run);
    if (!reply) return [];
    if (!control || 'stopped' in reply) return [[final, reply]];
    return [
      [final, 'stopped' in control ? control : { ...reply, answers: withUnselected(reply.answers, control.answers) }],
    ];
  };
  return plans.map(([suite, runs]) => [suite, runs.flatMap(settled)]);
}

async function resultOf(host: Host, suite: Suite, runs: readonly Run[], version: string): Promise<SuiteResult> {
  const hearings: Hearing[] = [];
  const findings: Finding[] = [];
  for (const [run, reply] of runs) {
    if ('stopped' in reply) {
      const finding = reply.crashed ? crashedOn(suite, reply.stopped, version) : stoppedBy(suite, reply.stopped);
      return { rows: [], findings: [finding] };
    }
    if (suite.expectations.length === 0) return { rows: [], findings: [withoutRows(suite)] };
    const answers = sortAnswers(reply);
    const rejected = await rejectedPolicies(host, run, reply, answers);
    hearings.push({ suite: run, answers, version, rejected });
    findings.push(...rejected.values(), ...reply.duplicates.sort().map((resource) => duplicate(suite, resource)));
  }
  const judged = withUnmadeObjects(suite, hearings.flatMap(judgeRows)).sort((a, b) => a.line - b.line);
  const rows = [...judged, ...hearings.flatMap(judgeChecks)];
  return { rows, findings: [...findings, ...weakRows(suite, rows)] };
}

function withoutRows({ file, line }: Suite): Finding {
  const message = 'This test has no `results`, so Kyverno runs none of it, not even its `checks`. Add a row.';
  return { code: 'no-tests', severity: 'error', message, file, line };
}

function duplicate(suite: Suite, resource: string): Finding {
  const message = `The test holds ${resource} more than once, and Kyverno tests only one of them. Rename the others.`;
  return {
    code: 'duplicate-resource',
    severity: 'warning',
    message,
    file: suite.file,
    line: suite.lineOf(['resources']),
  };
}
