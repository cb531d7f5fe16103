import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { CannotRun } from '../core/cannot-run.js';
import { groupBy, unique } from '../core/values.js';
import type { Host } from '../host/host.js';
import { runIsolated, withTemporaryDirectory } from '../host/sandbox.js';
import { lastWords, parseLog, parseOutput, RESULTS_FOLLOW, unrecognised, type Block } from './kyverno-output.js';
import { writeCopy } from './manifests.js';
import { madeFor, testToRun, type Made } from './questions.js';
import type { Suite } from './suites.js';

/** What Kyverno printed about a suite, or the reason why it gave up on it. */
export type Reply = (Block & { made: Made[] }) | { stopped: string; crashed: boolean };

// A process takes as long to start as ten suites take to run, and about 300 MB.
const SUITES_WORTH_A_PROCESS = 8;
export const MAX_PROCESSES = 4;
const MAX_SUITES_IN_A_PROCESS = 300;
const MAX_COPIED_BYTES = 2 ** 30;
const PROGRESS_STEP = 50;
/** Kyverno otherwise spends a third of its time collecting garbage. */
export const GO_SETTINGS = { GOGC: '400', GOMEMLIMIT: '1GiB' };

export async function askKyverno(
  host: Host,
  suites: readonly Suite[],
  version: Promise<string>,
): Promise<Map<Suite, Reply>> {
  const bytes = suites.flatMap(({ files }) => [...files.values()]).reduce((sum, { length }) => sum + length, 0);
  if (bytes > MAX_COPIED_BYTES) {
    throw new CannotRun('limit-exceeded', 'The test suites read more than 1 GiB in all. Run fewer at a time.');
  }
  const replies = new Map<Suite, Reply>();
  const tick = progressCounter(host, suites.length);
  const processes = Math.min(availableParallelism(), MAX_PROCESSES, Math.ceil(suites.length / SUITES_WORTH_A_PROCESS));
  const batchCount = processes * Math.ceil(suites.length / processes / MAX_SUITES_IN_A_PROCESS);
  // Dealt out in turn, because neighbours tend to cost alike.
  const batches = groupBy(suites.entries(), ([index]) => index % batchCount).values();
  const workers = Array.from({ length: processes }, async () => {
    for (const batch of batches) {
      const members = batch.map(([, suite]) => suite);
      await withTemporaryDirectory((cwd) => runBatch(host, members, { cwd, version, tick, replies }));
    }
  });
  // No process is left running behind a failure.
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return replies;
}

interface Batch {
  cwd: string;
  version: Promise<string>;
  tick: (suites: number) => void;
  replies: Map<Suite, Reply>;
}

/** One bad suite ends Kyverno's run, so it is started again on the rest. */
async function runBatch(host: Host, suites: readonly Suite[], { cwd, version, tick, replies }: Batch): Promise<void> {
  const fileName = `test-${randomUUID()}`;
  // Each suite has its own copy of the repository's layout, holding only the files that it names.
  let pending = suites.map((suite, index) => ({ suite, folder: String(index) }));
  for (const { suite, folder } of pending) {
    const given = await testToRun(suite, fileName, folder, version);
    writeCopy(join(cwd, folder), suite.files);
    writeCopy(join(cwd, folder, posix.dirname(suite.file)), given);
  }
  const onOutput = (chunk: Buffer): void => tick(chunk.toString().split(RESULTS_FOLLOW.trim()).length - 1);
  const byFolder = <T>(byPath: Map<string, T>): Map<string | undefined, T> =>
    new Map(Array.from(byPath, ([path, value]) => [path.split(/[/\\]/)[0], value]));

  while (pending.length > 0) {
    const args = ['test', ...pending.map(({ folder }) => folder), '-f', fileName, '-o', 'json', '--detailed-results'];
    if (pending.some(({ suite }) => comparesObjects(suite))) args.push('-v', '4');
    const result = await runIsolated(host, 'kyverno', args, { cwd, env: GO_SETTINGS, onOutput });
    const { exitCode } = result;
    const [logged, stderr] = [parseLog(result.stderr), lastWords(result.stderr)];
    const output = parseOutput(result.stdout.toString(), fileName);
    const blocks = byFolder(output.blocks);
    const unloadable = byFolder(output.unloadable);
    const stop = (suite: Suite, folder: string, reason: string, crashed = false): void => {
      const copy = new RegExp(String.raw`(?<![\w./-])${folder}/`, 'g');
      replies.set(suite, {
        stopped: reason.replaceAll(fileName, posix.basename(suite.file)).replace(copy, ''),
        crashed,
      });
    };
    for (const { suite, folder } of pending) {
      const block = blocks.get(folder);
      const refusal = unloadable.get(folder);
      if (block) replies.set(suite, { ...block, made: madeFor(folder, logged) });
      else if (refusal !== undefined) stop(suite, folder, refusal);
    }
    const next = pending.find(({ suite }) => !replies.has(suite));
    if (unloadable.size === 0 && (next || !output.finished || ![0, 1].includes(exitCode))) {
      const crash = /^(?:panic|fatal error): .+/m.exec(stderr)?.[0];
      const reason = crash ?? /^Error: (.+)/ms.exec(stderr)?.[1]?.trim();
      const began = next && (blocks.has(next.folder) || stderr.includes(fileName));
      if (!began || reason === undefined) throw unrecognised(`exit status ${exitCode}; ${summaryOf(stderr)}`);
      stop(next.suite, next.folder, reason, crash !== undefined);
    }
    const left = pending.filter(({ suite }) => !replies.has(suite));
    if (left.length === pending.length) throw unrecognised('errors about no known test');
    pending = left;
  }
}

function comparesObjects({ expectations }: Suite): boolean {
  return expectations.some(({ comparesObject }) => comparesObject);
}

function summaryOf(stderr: string): string {
  return stderr.trim().split('\n')[0]?.slice(0, 300) || 'results are missing';
}

function progressCounter(host: Host, total: number): (suites: number) => void {
  let done = 0;
  return (suites) => {
    for (let left = suites; left > 0; left--) {
      if (++done % PROGRESS_STEP === 0 && done < total) host.progress(`Ran ${done} of ${total} test suites`);
    }
  };
}

/** Why policies break their schema. Before 1.18 `kyverno test` does not say, but `kyverno apply` logs it. */
export async function askWhyUnloadable(host: Host, suite: Pick<Suite, 'policies' | 'files'>): Promise<string[]> {
  const policyFiles = unique(suite.policies.map(({ file }) => `copy/${file}`));
  const { stderr } = await withTemporaryDirectory((cwd) => {
    writeCopy(join(cwd, 'copy'), suite.files);
    writeCopy(cwd, [['nothing.yaml', '']]);
    return runIsolated(host, 'kyverno', ['apply', ...policyFiles, '--resource', 'nothing.yaml', '-v', '3'], { cwd });
  });
  const logged = stripVTControlCharacters(stderr).matchAll(
    /(?:Non-fatal parsing error|skipping invalid YAML file).*? error="((?:[^"\\]|\\.)*)"/g,
  );
  return Array.from(logged, ([, reason = '']) => reason.replace(/\\(["\\])/g, '$1'));
}
