import { requireConfig, type Config, type Watch } from '../../config/load.js';
import type { Finding } from '../../core/finding.js';
import { listed } from '../../core/words.js';
import type { Host } from '../../host/host.js';
import { ledgerPath, readLedger, type LedgerFile } from '../../ledger/file.js';
import type { Ledger } from '../../ledger/schema.js';
import type { Locate } from '../../ledger/verdicts.js';
import { withClusterKyverno } from '../../policy/cluster-release.js';
import { compareWithCluster, kyvernoVersionOf } from '../../policy/version.js';
import type { Tree } from '../../tree/tree.js';
import { judgeLedger } from '../verdicts/judge-ledger.js';
import { combine, type LedgerOutcome } from '../ledger-outcome.js';
import { type Pinned } from '../facts/pinned.js';
import { testPolicies, type TestedPolicies } from '../facts/policies.js';
import { scanRepository } from '../facts/repository.js';
import { orCouldNotRun, type Outcome, type Quietness } from '../report.js';
import { movedUpstream, stalenessAgainst, stalenessInTree, type Staleness } from '../verdicts/staleness.js';
import { locateIn, previewSync, summarise } from '../summary.js';
import type { Survey } from '../facts/survey.js';
import { downgradeAfterUpgrade, isFromUpgrade, toolChanged } from '../verdicts/upgrade.js';

export interface CheckOptions {
  /** Judges by the tree alone: nothing is fetched, rendered or derived. */
  offline?: boolean;
}

/** The gate. The outcome's edits are what `sync` would write. */
export function check(tree: Tree, given: Host, { offline = false }: CheckOptions = {}): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const config = await requireConfig(tree);
    const host = withClusterKyverno(given, config.kyverno, { offline });
    const scan = await scanRepository(tree, config);
    const outcomes: LedgerOutcome[] = [];
    for (const pinned of scan.pinned) {
      outcomes.push(await checkLedger(tree, host, config, await gather(tree, host, config, pinned, offline)));
    }
    return combine(outcomes, scan);
  });
}

/** What is known of one ledger. `live` is absent offline, and `file` before the first sync. */
interface Gathered {
  pinned: Pinned;
  file: LedgerFile | undefined;
  live: Survey | undefined;
  tested: TestedPolicies;
}

async function gather(tree: Tree, host: Host, config: Config, pinned: Pinned, offline: boolean): Promise<Gathered> {
  const file = await readLedger(tree, pinned.watch.name);
  const [live, tested] = await both(
    offline ? undefined : import('../facts/survey.js').then(({ survey }) => survey(tree, host, pinned, file?.ledger)),
    testPolicies(tree, host, config, pinned.watch),
  );
  return { pinned, file, live, tested };
}

async function checkLedger(tree: Tree, host: Host, config: Config, gathered: Gathered): Promise<LedgerOutcome> {
  const { pinned, file, live, tested } = gathered;
  const stale = file ? staleness(pinned, file, live) : [];
  const locate = locateIn(file, live && (stale.find(({ cause }) => cause === 'bump') ?? pinned.pins[0]));
  const quietness = await quietnessOfBump(host, gathered, stale);
  const mirrored = await verifyMirrors(host, config, gathered);
  // Offline, nothing tells a quiet bump from another.
  const bumpPasses = config.quietBumps === 'pass' && (!live || quietness.quietBump === true);
  return {
    summary: { ...summarise(pinned, file?.ledger, live?.ledger), tests: tested.evaluated, ...quietness },
    findings: [
      ...(file
        ? staleFindings(pinned.watch, file.ledger, withDoubts(stale, quietness), bumpPasses)
        : [noLedger(pinned)]),
      ...ledgerFindings(gathered, locate),
      ...(await proofFindings(tree, host, gathered, locate)),
      ...(mirrored?.findings ?? []),
      ...(live?.findings ?? []),
      ...tested.findings,
    ],
    changes: live?.changes ?? [],
    verified: mirrored?.verified,
    ...previewSync(pinned.watch.name, file, live?.ledger),
  };
}

/** Judges the ledger as `sync` would write it, or offline as it is. */
function ledgerFindings({ pinned, file, live, tested }: Gathered, locate: Locate): Finding[] {
  const current = live ?? (file && { ledger: file.ledger, changes: [] });
  if (!current) return [];
  const findings = judgeLedger(current.ledger, tested.policies, locate);
  if (!file || !toolChanged(pinned.watch, file.ledger)) return findings;
  const recorded = { ledger: file.ledger, findings: judgeLedger(file.ledger, tested.policies, locate) };
  return downgradeAfterUpgrade(findings, recorded, current);
}

async function proofFindings(tree: Tree, host: Host, gathered: Gathered, locate: Locate): Promise<Finding[]> {
  const { pinned, file, live, tested } = gathered;
  const ledger = (live ?? file)?.ledger;
  if (!ledger || !pinned.watch.prove || tested.findings.some(({ severity }) => severity === 'error')) return [];
  const { proveLedger } = await import('./prove.js');
  return (await proveLedger(tree, host, pinned.watch, ledger, locate)).findings;
}

/** Offline there is no controller to ask. */
async function verifyMirrors(host: Host, { kyverno }: Config, { pinned: { watch }, live, tested }: Gathered) {
  if (!live || watch.mirrors.length === 0) return undefined;
  const { verifyLedger } = await import('./verify.js');
  const { policies } = tested;
  const { findings, verified } = await verifyLedger(host, {
    watch,
    policies,
    ledger: live.ledger,
    releases: live.releases,
  });
  // Tests that ran have said it already.
  const mismatch = tested.evaluated > 0 ? [] : compareWithCluster(await kyvernoVersionOf(host), kyverno);
  return { findings: [...mismatch, ...findings], verified };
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

async function quietnessOfBump(
  host: Host,
  { pinned, file, live }: Gathered,
  stale: readonly Staleness[],
): Promise<Quietness> {
  if (!file || !live) return { quietBump: false };
  const moved = stale.filter(({ cause }) => !isFromUpgrade(cause, pinned.watch, file.ledger));
  if (moved.length === 0 || moved.some(({ cause }) => cause !== 'bump')) return { quietBump: false };
  const { quietnessOf } = await import('../verdicts/quiet-bump.js');
  return quietnessOf(host, pinned.watch, file.ledger, live);
}

function withDoubts(stale: Staleness[], { mayHaveChanged }: Quietness): Staleness[] {
  if (!mayHaveChanged) return stale;
  const doubt = `No change was found, but what was not followed may have changed: ${listed(mayHaveChanged)}.`;
  return stale.map((each) => (each.cause === 'bump' ? { ...each, message: `${each.message} ${doubt}` } : each));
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
