import { posix } from 'node:path';
import type { Config } from '../../config/load.js';
import { unlessCannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { listed, shellWord } from '../../core/words.js';
import { pendingReview } from '../../ledger/accept.js';
import { ledgerPath, readLedger } from '../../ledger/file.js';
import { LEDGER_DIRECTORY } from '../../ledger/path.js';
import { liveDecisions } from '../../ledger/symbols.js';
import type { Tree } from '../../tree/tree.js';

/** Ledger files that the configuration does not name. An error where a review would be lost with one. */
export async function orphanedLedgers(tree: Tree, config: Config): Promise<Finding[]> {
  const names = (await tree.list())
    .filter((path) => posix.dirname(path) === LEDGER_DIRECTORY && path.endsWith('.yml'))
    .map((path) => posix.basename(path, '.yml'));
  const orphans = names.filter((name) => !config.ledgers.some((watch) => watch.name === name));
  return Promise.all(orphans.map((name) => orphanFinding(tree, config, name, names)));
}

async function orphanFinding(tree: Tree, config: Config, name: string, saved: readonly string[]): Promise<Finding> {
  const file = ledgerPath(name);
  const finding = (severity: Finding['severity'], advice: string): Finding => ({
    code: 'orphaned-ledger',
    severity,
    message: `The configuration has no ledger ${name}, so nothing checks this file. ${advice}`,
    file,
  });
  const ledger = (await unlessCannotRun(readLedger(tree, name)))?.ledger;
  if (!ledger) return finding('warning', 'It cannot be read as a ledger either. Move or delete it.');
  const ofChart = config.ledgers.filter(({ chart }) => chart === ledger.chart);

  // A first sync would accept whatever it found.
  const unsaved = ofChart.find((watch) => !saved.includes(watch.name));
  if (unsaved) {
    const move = `git mv ${shellWord(file)} ${ledgerPath(unsaved.name)}`;
    return finding('error', `If it is now called ${unsaved.name}, run \`${move}\`. Otherwise delete it.`);
  }
  const waiting = liveDecisions(ledger).filter(([, each]) => pendingReview(ledger, each).length > 0);
  if (ofChart.length === 0 || waiting.length === 0) return finding('warning', 'Delete it.');
  const decisions = listed(waiting.map(([decision]) => decision));
  return finding('error', `It has a change to ${decisions} that was never accepted. Review that, then delete it.`);
}
