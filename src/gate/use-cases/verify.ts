import { availableParallelism } from 'node:os';
import pMap from 'p-map';
import { requireConfig, type Mirror, type Watch } from '../../config/load.js';
import { coverageOf, disagreementOf, findingsOf } from '../../conform/findings.js';
import { search, type Search } from '../../conform/search.js';
import { requireDecisions, setupFor } from '../../conform/validate.js';
import { blaming, CannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import type { Host } from '../../host/host.js';
import { readLedger } from '../../ledger/file.js';
import type { Ledger } from '../../ledger/schema.js';
import type { Policy } from '../../policy/policy.js';
import type { Tree } from '../../tree/tree.js';
import { controllersFor } from '../facts/controllers.js';
import { findPinned } from '../facts/pinned.js';
import { policiesOf } from '../facts/policies.js';
import { deriveReleases, type Release } from '../facts/releases.js';
import { orCouldNotRun, reportOf, verificationOf, type Outcome, type Verified } from '../report.js';

/** What is needed to verify the mirrors of one ledger. */
export interface Grounds {
  watch: Watch;
  releases: readonly Release[];
  ledger: Ledger | undefined;
  policies: readonly Policy[];
}

/** Looks for objects on which a policy and the controller disagree. */
export function verify(tree: Tree, host: Host): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const config = await requireConfig(tree);
    const ledgers = config.ledgers.filter(({ mirrors }) => mirrors.length > 0);
    const { pinned, findings } = await findPinned(tree, { ...config, ledgers });
    const verified: Verified[] = [];
    for (const each of pinned) {
      const { watch } = each;
      const [policies, file] = [await policiesOf(tree, host, watch), await readLedger(tree, watch.name)];
      const grounds = { watch, policies, ledger: file?.ledger, releases: await deriveReleases(host, each) };
      const searches = await eachMirror(watch, (mirror) => searchMirror(host, grounds, mirror));
      findings.push(...searches.flatMap(findingsOf).map((finding) => ({ ...finding, ledger: watch.name })));
      verified.push(...searches.map((found) => verifiedIn(watch, found)));
    }
    return { report: reportOf(findings, verificationOf(verified)), edits: [] };
  });
}

/** For `check`, where a mirror that a bump has outdated is one finding among the others. */
export async function verifyLedger(
  host: Host,
  grounds: Grounds,
): Promise<{ findings: Finding[]; verified: Verified[] }> {
  const results = await eachMirror(grounds.watch, async (mirror) => {
    try {
      const found = await searchMirror(host, grounds, mirror);
      return { findings: findingsOf(found), verified: [verifiedIn(grounds.watch, found)] };
    } catch (error) {
      if (!(error instanceof CannotRun) || !['invalid-config', 'invalid-policy'].includes(error.code)) throw error;
      return { findings: [error.toFinding()], verified: [] };
    }
  });
  return {
    findings: results.flatMap(({ findings }) => findings),
    verified: results.flatMap(({ verified }) => verified),
  };
}

/** Side by side. None outlives another's failure, and the failure that is reported is that of the first. */
async function eachMirror<T>({ mirrors }: Watch, work: (mirror: Mirror) => Promise<T>): Promise<T[]> {
  const settle = async (mirror: Mirror): Promise<[Promise<T>]> => {
    const result = work(mirror);
    await Promise.allSettled([result]);
    return [result];
  };
  const settled = await pMap(mirrors, settle, { concurrency: Math.min(availableParallelism(), 4) });
  return Promise.all(settled.map(([result]) => result));
}

function searchMirror(host: Host, { watch, releases, ledger, policies }: Grounds, mirror: Mirror): Promise<Search> {
  return blaming(mirror.placeOf(), async () => {
    requireDecisions(mirror, Object.keys(watch.decisions));
    const setup = setupFor(mirror, policies);
    const [first, ...others] = await controllersFor(host, watch, releases, ledger, mirror);
    if (!first)
      throw new CannotRun('pin-not-found', `${watch.chart} has no pin that can be read. Run \`pinledger pins\`.`);
    return search(host, mirror, setup, [first, ...others]);
  });
}

function verifiedIn(watch: Watch, found: Search): Verified {
  const disagreements = found.causes.map((cause) => disagreementOf(found.mirror, cause));
  return { coverage: { ledger: watch.name, ...coverageOf(found) }, disagreements };
}
