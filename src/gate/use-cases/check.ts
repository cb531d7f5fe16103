import { requireConfig, type Config, type Watch } from '../../config/load.js';
import type { Finding } from '../../core/finding.js';
import { unique } from '../../core/values.js';
import type { Host } from '../../host/host.js';
import { afterEdits, editLedger, isFromNewerTool, ledgerPath, readLedger, type LedgerFile } from '../../ledger/file.js';
import type { Ledger } from '../../ledger/schema.js';
import type { Tree } from '../../tree/tree.js';
import { judgeLedger } from '../verdicts/judge-ledger.js';
import { combine, type LedgerOutcome } from '../ledger-outcome.js';
import { pinText, type Pinned } from '../facts/pinned.js';
import { testPolicies } from '../facts/policies.js';
import { scanRepository } from '../facts/repository.js';
import { orCouldNotRun, type Outcome } from '../report.js';
import { movedUpstream, stalenessAgainst, stalenessInTree, type Staleness } from '../verdicts/staleness.js';
import { locateIn, summarise, undecidedIn } from '../summary.js';
import type { Survey } from '../facts/survey.js';
import { downgradeAfterUpgrade, isFromUpgrade, toolChanged } from '../verdicts/upgrade.js';

export interface CheckOptions {
  /** Judges by the tree alone: nothing is fetched, rendered or derived. */
  offline?: boolean;
}

/** The gate. The outcome's edits are what `sync` would write. */
export function check(tree: Tree, host: Host, { offline = false }: CheckOptions = {}): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const config = await requireConfig(tree);
    const scan = await scanRepository(tree, config);
    const outcomes: LedgerOutcome[] = [];
    for (const each of scan.pinned) outcomes.push(await checkLedger(tree, host, config, each, offline));
    return combine(outcomes, scan);
  });
}

async function checkLedger(
  tree: Tree,
  host: Host,
  config: Config,
  pinned: Pinned,
  offline: boolean,
): Promise<LedgerOutcome> {
  const { watch, pins } = pinned;
  const file = await readLedger(tree, watch.name);
  const [live, tested] = await both(
    offline ? undefined : import('../facts/survey.js').then(({ survey }) => survey(host, pinned, file?.ledger)),
    testPolicies(tree, host, config, watch),
  );
  const ledger = live?.ledger ?? file?.ledger;
  const stale = file ? staleness(pinned, file, live) : [];
  const locate = locateIn(file, live && (stale.find(({ cause }) => cause === 'bump') ?? pins[0]));
  const judged = judge(watch, file?.ledger, live, (each) => judgeLedger(each, tested.policies, locate));
  if (ledger && watch.prove && !tested.findings.some(({ severity }) => severity === 'error')) {
    const { proveLedger } = await import('./prove.js');
    judged.push(...(await proveLedger(tree, host, watch, ledger, locate)).findings);
  }

  const quietBump = file && live ? await isQuietBump(host, watch, file.ledger, live, stale) : false;
  const bumpPasses = config.quietBumps === 'pass' && (offline || quietBump);
  const edits = live && !isFromNewerTool(file) ? editLedger(watch.name, file, live.ledger) : [];
  const synced = afterEdits(watch.name, file, edits);
  const versions = live ? Object.keys(live.ledger.versions) : unique(pins.map(pinText));
  return {
    summary: { ...summarise(watch, file?.ledger, ledger, versions), tests: tested.evaluated, quietBump },
    findings: [
      ...(file ? staleFindings(watch, file.ledger, stale, bumpPasses) : [noLedger(pinned)]),
      ...judged,
      ...(live?.findings ?? []),
      ...tested.findings,
    ],
    changes: live?.changes ?? [],
    undecided: synced ? undecidedIn(synced) : [],
    edits,
  };
}

/** Judges the ledger as `sync` would write it, or offline as it is. */
function judge(
  watch: Watch,
  recorded: Ledger | undefined,
  live: Survey | undefined,
  findingsOn: (ledger: Ledger) => Finding[],
): Finding[] {
  const current = live ?? (recorded && { ledger: recorded, changes: [] });
  if (!current) return [];
  const findings = findingsOn(current.ledger);
  if (!recorded || !toolChanged(watch, recorded)) return findings;
  return downgradeAfterUpgrade(findings, { ledger: recorded, findings: findingsOn(recorded) }, current);
}

/** Runs the two side by side, and lets neither outlive the other's failure or change which failure is reported. */
async function both<A, B>(a: Promise<A> | undefined, b: Promise<B>): Promise<[A | undefined, B]> {
  await Promise.allSettled([a, b]);
  return [await a, await b];
}

function staleness(pinned: Pinned, file: LedgerFile, live: Survey | undefined): Staleness[] {
  const inTree = stalenessInTree(pinned, file);
  if (!live) return inTree;
  return inTree.length > 0
    ? [...inTree, ...movedUpstream(live.ledger, file)]
    : stalenessAgainst(live.ledger, pinned, file);
}

async function isQuietBump(
  host: Host,
  watch: Watch,
  recorded: Ledger,
  live: Survey,
  stale: readonly Staleness[],
): Promise<boolean> {
  const moved = stale.filter(({ cause }) => !isFromUpgrade(cause, watch, recorded));
  if (moved.length === 0 || moved.some(({ cause }) => cause !== 'bump')) return false;
  const { changesNothing } = await import('../verdicts/quiet-bump.js');
  return changesNothing(host, watch, recorded, live);
}

function staleFindings(watch: Watch, recorded: Ledger, stale: readonly Staleness[], bumpPasses: boolean): Finding[] {
  return stale.map(({ cause, message, file, line }) => {
    const tolerated = cause === 'bump' ? bumpPasses : isFromUpgrade(cause, watch, recorded);
    const severity = tolerated ? 'warning' : 'error';
    return { code: 'stale-ledger', severity, message: `${message} Run \`pinledger sync\`.`, file, line };
  });
}

function noLedger({ watch }: Pinned): Finding {
  const message = `There is no ${ledgerPath(watch.name)} yet. Run \`pinledger sync\` to derive it.`;
  return { code: 'stale-ledger', severity: 'error', message, ...watch.placeOf() };
}
