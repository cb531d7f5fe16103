import type { Finding } from '../core/finding.js';
import type { Host } from '../host/host.js';
import { askKyverno, type Reply } from './engine.js';
import { judgeRows, weakRows, withSingleTriggers } from './judge.js';
import { sortAnswers } from './questions.js';
import { rejectedPolicies, stoppedBy } from './rejections.js';
import type { Row } from './row.js';
import type { Suite } from './suites.js';
import { kyvernoVersionOf } from './version.js';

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

export async function runSuites(host: Host, suites: readonly Suite[]): Promise<Results> {
  const bySuite = new Map<Suite, SuiteResult>();
  if (suites.length === 0) return { bySuite };
  // Few suites depend on the version, and waiting for it would be a fifth of a small run.
  const asked = kyvernoVersionOf(host);
  const [version, replies] = await Promise.all([asked, askKyverno(host, suites, asked)]);
  const refined = new Map<Suite, Suite>();
  for (const [suite, reply] of replies) {
    const singles = 'answers' in reply && withSingleTriggers(suite, sortAnswers(reply.answers));
    if (singles) refined.set(suite, singles);
  }
  for (const [suite, reply] of await askKyverno(host, [...refined.values()], asked)) replies.set(suite, reply);

  for (const suite of suites) {
    const final = refined.get(suite) ?? suite;
    const reply = replies.get(final);
    if (reply) bySuite.set(suite, await resultOf(host, final, reply, version));
  }
  return { version, bySuite };
}

async function resultOf(host: Host, suite: Suite, reply: Reply, version: string): Promise<SuiteResult> {
  if ('stopped' in reply) return { rows: [], findings: [stoppedBy(suite, reply.stopped)] };
  if (suite.expectations.length === 0) {
    const message = 'This test has no `results`, so Kyverno runs none of it, not even its `checks`. Add a row.';
    return {
      rows: [],
      findings: [{ code: 'no-tests', severity: 'error', message, file: suite.file, line: suite.line }],
    };
  }
  const answers = sortAnswers(reply.answers);
  const rejected = await rejectedPolicies(host, suite, reply, answers);
  const rows = judgeRows({ suite, answers, version, rejected });
  const duplicates = reply.duplicates.sort().map((resource): Finding => {
    const message = `The test holds ${resource} more than once, and Kyverno tests only one of them. Rename the others.`;
    const line = suite.lineOf(['resources']);
    return { code: 'duplicate-resource', severity: 'warning', message, file: suite.file, line };
  });
  return { rows, findings: [...rejected.values(), ...duplicates, ...weakRows(suite, rows)] };
}
