import { isDeepStrictEqual } from 'node:util';
import { loadConfig, type Config } from '../../config/load.js';
import { CONFIG_FILE } from '../../config/path.js';
import { unlessCannotRun } from '../../core/cannot-run.js';
import { ledgerPath } from '../../ledger/file.js';
import { LEDGER_DIRECTORY } from '../../ledger/path.js';
import { policyInputs } from '../../policy/policies.js';
import { testInputs } from '../../policy/run-tests.js';
import type { Tree } from '../../tree/tree.js';
import { findPinned } from './pinned.js';

/** Whether a change can alter the gate's verdict. Starts no program, and says yes when in doubt. */
export async function touchesWatched(base: Tree, head: Tree, changedPaths: readonly string[]): Promise<boolean> {
  if (changedPaths.some((path) => path === CONFIG_FILE || path.startsWith(`${LEDGER_DIRECTORY}/`))) return true;
  const [before, after] = await Promise.all([base, head].map((tree) => unlessCannotRun(watchedState(tree))));
  return !before || !after || !isDeepStrictEqual(before, after);
}

/** Contents rather than paths, so that a change behind a link counts and a neighbour's bump in a shared file does not. */
async function watchedState(tree: Tree): Promise<object> {
  const config = await loadConfig(tree);
  if (!config) return {};
  const { pinned, findings } = await findPinned(tree, config);
  const installations = await Promise.all(
    pinned
      .flatMap(({ pins }) => pins)
      .map(async (pin) => {
        // Everything but where it is written, and the tool that it is written for.
        const values = { ...(await pin.values()), files: undefined };
        const where = { file: undefined, line: undefined, format: undefined, written: undefined };
        return { ...pin, ...where, values, local: await pin.local?.() };
      }),
  );
  const files = new Map<string, unknown>();
  for await (const [path, content] of tree.readMany(await filesOf(tree, config))) files.set(path, content);
  return { installations, unreadable: findings.map(({ message }) => message), files };
}

async function filesOf(tree: Tree, { ledgers }: Config): Promise<string[]> {
  const inputs = ledgers.flatMap(({ policies, tests }) => [policyInputs(tree, policies), testInputs(tree, tests)]);
  return [CONFIG_FILE, ...ledgers.map(({ name }) => ledgerPath(name)), ...(await Promise.all(inputs)).flat()];
}
