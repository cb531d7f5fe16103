import { loadConfig, type Config } from '../../config/load.js';
import { CannotRun, messageOf, unlessCannotRun } from '../../core/cannot-run.js';
import { movedPins } from '../../gate/facts/bumps.js';
import { everyPin } from '../../gate/facts/pinned.js';
import { couldNotRun, type Outcome } from '../../gate/report.js';
import type { Host } from '../../host/host.js';
import { mayMovePin } from '../../pins/find-pins.js';
import type { Review } from '../../report/assessment.js';
import type { Tree } from '../../tree/tree.js';
import type { Comparison } from '../api/clone.js';
import { withBranchLines } from './on-branch.js';

/** Well inside the time of a job, so that there is some left to say so. */
const TIME_LIMIT_MINUTES = 8;

/** The base's, so that a change cannot let itself off. */
export type Terms = Pick<Config, 'review' | 'waivers'>;

export async function termsOf({ base }: Comparison): Promise<Terms> {
  return (await unlessCannotRun(loadConfig(base))) ?? { review: 'advise', waivers: [] };
}

/** Undefined where there is nothing to review. No program is started before `onStart`. */
export async function reviewChange(
  comparison: Comparison,
  host: Host,
  { review: mode, waivers }: Terms,
  onStart: () => Promise<void> = () => Promise.resolve(),
): Promise<Review | undefined> {
  if (mode === 'off') return undefined;
  const blocks = mode === 'fail';
  // A branch that conflicts has no merge, and is reviewed as it stands.
  const [before, after] = comparison.conflicts
    ? [await comparison.forkPoint(), await comparison.head()]
    : [comparison.base, comparison.merged];
  const isDue = await hasBump(before, after, comparison.changedPaths, blocks).catch(() => true);
  if (!isDue) return undefined;

  await onStart();
  const outcome = await contained(host, async (limited) => {
    const { review } = await import('../../gate/use-cases/review.js');
    const reviewed = await review(before, after, limited, waivers);
    return comparison.conflicts ? reviewed : withBranchLines(reviewed, comparison);
  });
  return { ...outcome, blocks };
}

/** Where the review `blocks`, every change is searched, and a changed pin that cannot be read may have moved. */
async function hasBump(before: Tree, after: Tree, changed: readonly string[], blocks: boolean): Promise<boolean> {
  const config = await loadConfig(after);
  const hasPointers = config?.ledgers.some(({ pins }) => pins.length > 0);
  if (!blocks && !hasPointers && !changed.some(mayMovePin)) return false;
  const [was, is] = [await everyPin(before, config), await everyPin(after, config)];
  const isDoubtful = is.findings.some(({ file = '', severity }) => severity !== 'notice' && changed.includes(file));
  return (blocks && isDoubtful) || (await movedPins(was.pins, is.pins)).length > 0;
}

export function reviewNewest(tree: Tree, host: Host): Promise<Outcome> {
  return contained(host, async (limited) =>
    (await import('../../gate/use-cases/review-newest.js')).reviewNewest(tree, limited),
  );
}

/** A review that breaks or overruns, for whatever reason, is one that could not run. It takes no verdict down with it. */
export async function contained(
  host: Host,
  work: (host: Host) => Promise<Outcome>,
  minutes = TIME_LIMIT_MINUTES,
): Promise<Outcome> {
  const end = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const overrun = new Promise<never>((_, reject) => {
    const message = `The review took over ${minutes} minutes. Run \`pinledger review\` in a checkout, or bump fewer charts at a time.`;
    timer = setTimeout(() => reject(new CannotRun('timed-out', message)), minutes * 60_000);
  });
  try {
    return await Promise.race([work(until(end.signal, host)), overrun]);
  } catch (error) {
    const cause =
      error instanceof CannotRun ? error : new CannotRun('tool-failed', `The review broke off: ${messageOf(error)}`);
    return { report: couldNotRun(cause), edits: [] };
  } finally {
    clearTimeout(timer);
    end.abort();
  }
}

/** Work that nobody waits for ends at its next program or request. */
function until(signal: AbortSignal, host: Host): Host {
  const guarded =
    <Args extends unknown[], Result>(call: (...args: Args) => Promise<Result>) =>
    async (...args: Args): Promise<Result> => {
      signal.throwIfAborted();
      return call(...args);
    };
  return { ...host, run: guarded(host.run), http: guarded(host.http) };
}
