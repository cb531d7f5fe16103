import { requireConfig } from '../config/load.js';
import { CONFIG_FILE } from '../config/path.js';
import { CannotRun } from '../core/cannot-run.js';
import { testPolicies } from '../gate/facts/policies.js';
import type { Host } from '../host/host.js';
import { withEdits } from '../tree/memory-tree.js';
import type { Tree } from '../tree/tree.js';
import { configText } from './config-text.js';
import type { Draft } from './draft.js';

/** Counts each draft's test rows as `check` will. Tests that cannot run are for `check` to report. */
export async function withRowCounts(drafts: readonly Draft[], tree: Tree, host: Host): Promise<Draft[]> {
  const configured = withEdits(tree, [{ path: CONFIG_FILE, after: configText(drafts) }]);
  const counts = new Map<string, number>();
  try {
    const config = await requireConfig(configured);
    for (const watch of config.ledgers.filter(({ tests }) => tests.length > 0)) {
      const { evaluated } = await testPolicies(configured, host, config, watch);
      if (evaluated > 0) counts.set(watch.name, evaluated);
    }
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
  }
  return drafts.map((draft) => ({ ...draft, rows: counts.get(draft.name) }));
}
