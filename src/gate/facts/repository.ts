import type { Config } from '../../config/load.js';
import type { Tree } from '../../tree/tree.js';
import { orphanedLedgers } from '../verdicts/orphans.js';
import { findPinned, type PinnedCharts } from './pinned.js';

/** The pins and the stray ledger files. A sync past an unreadable pin might lose a version, and past a rename a review. */
export async function scanRepository(tree: Tree, config: Config): Promise<PinnedCharts> {
  const scan = await findPinned(tree, config);
  const orphans = await orphanedLedgers(tree, config);
  const complete = scan.complete && orphans.every(({ severity }) => severity !== 'error');
  return { ...scan, findings: [...scan.findings, ...orphans], complete };
}
