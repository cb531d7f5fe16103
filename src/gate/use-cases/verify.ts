import { availableParallelism } from 'node:os';
import { requireConfig, type Config, type Mirror, type Watch } from '../../config/load.js';
import { coverageOf, disagreementOf, findingsOf } from '../../conform/findings.js';
import { search, type Search } from '../../conform/search.js';
import { requireDecisions, setupFor } from '../../conform/validate.js';
import { blaming, CannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { mapToTheEnd } from '../../core/side-by-side.js';
import type { Host } from '../../host/host.js';
import { readLedger } from '../../ledger/file.js';
import { withClusterKyverno } from '../../policy/cluster-release.js';
import { compareWithCluster, kyvernoVersionOf } from '../../policy/version.js';
import type { FileEdit, Tree } from '../../tree/tree.js';
import { controllersFor, type Grounds } from '../facts/controllers.js';
import { findPinned, type Pinned } from '../facts/pinned.js';
import { policiesOf } from '../facts/policies.js';
import { deriveReleases } from '../facts/releases.js';
import {
  orCouldNotRun,
  reportOf,
  verificationOf,
  type Outcome,
  type ProposedMirror,
  type Verified,
} from '../report.js';
import { writeTests } from './write-tests.js';

const MIRRORS_AT_ONCE = 2;

export interface VerifyOptions {
  /** Drafts mirrors, and verifies nothing. */
  propose?: boolean;
  writeTests?: boolean;
}

/** Looks for objects on which a policy and the controller disagree. The outcome's edits are tests. */
export function verify(tree: Tree, given: Host, options: VerifyOptions = {}): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const config = await requireConfig(tree);
    const host = withClusterKyverno(given, config.kyverno);
    const ledgers = config.ledgers.filter(({ mirrors }) => mirrors.length > 0);
    if (options.propose || ledgers.length === 0) return proposing(tree, host, config, options);
    for (const { mirrors, decisions } of ledgers)
      for (const mirror of mirrors) requireDecisions(mirror, Object.keys(decisions));
    const { pinned, findings } = await findPinned(tree, { ...config, ledgers });
    const [verified, edits, notes]: [Verified[], FileEdit[], string[]] = [[], [], []];
    for (const each of pinned) {
      const { watch } = each;
      const grounds = await groundsOf(tree, host, each);
      for (const found of await eachMirror(watch, (mirror) => searchMirror(host, grounds, mirror))) {
        const own = findingsOf(found);
        const isSound = own.every(({ severity }) => severity !== 'error');
        const written = options.writeTests && isSound ? await writeTests(tree, host, watch, found) : undefined;
        if (options.writeTests && !isSound)
          notes.push(`No tests were written for the mirror ${found.mirror.name}, since it does not hold.`);
        findings.push(...[...own, ...(written?.findings ?? [])].map((finding) => ({ ...finding, ledger: watch.name })));
        verified.push(verifiedIn(watch, found));
        edits.push(...(written?.edits ?? []));
        notes.push(...(written?.notes ?? []));
      }
    }
    if (verified.length > 0) findings.push(...compareWithCluster(await kyvernoVersionOf(host), config.kyverno));
    return { report: reportOf(findings, { ...verificationOf(verified), notes }), edits };
  });
}

async function proposing(tree: Tree, host: Host, config: Config, { propose }: VerifyOptions): Promise<Outcome> {
  const { proposeMirrors, proposalsText } = await import('./propose-mirrors.js');
  const ledgers = config.ledgers.filter(({ decisions }) => Object.keys(decisions).length > 0);
  const { pinned, findings } = await findPinned(tree, { ...config, ledgers });
  const proposals: ProposedMirror[] = [];
  for (const each of pinned) proposals.push(...(await proposeMirrors(tree, host, await groundsOf(tree, host, each))));
  const remedy =
    proposals.length > 0
      ? 'Add one of those proposed, once you have confirmed it.'
      : 'No policy without a mirror was seen to tell the outcomes apart, so none is proposed. `pinledger table` lists the outcomes for writing one.';
  if (!propose || proposals.length === 0) {
    const message = propose ? remedy : `No ledger has \`mirrors\`, so nothing was verified. ${remedy}`;
    findings.push({ code: 'nothing-verified', severity: 'error', message, ...config.placeOf('ledgers') });
  }
  return {
    report: reportOf(findings, { ...verificationOf([]), proposedMirrors: proposals, notes: proposalsText(proposals) }),
    edits: [],
  };
}

async function groundsOf(tree: Tree, host: Host, pinned: Pinned): Promise<Grounds> {
  const { watch } = pinned;
  const [policies, file] = [await policiesOf(tree, host, watch), await readLedger(tree, watch.name)];
  return { watch, policies, ledger: file?.ledger, releases: await deriveReleases(host, pinned) };
}

/** For `check`, where a mirror that a bump has outdated is one finding among the others. */
export async function verifyLedger(
  host: Host,
  grounds: Grounds,
): Promise<{ findings: Finding[]; verified: Verified[] }> {
  const results = await eachMirror(grounds.watch, async (mirror) => {
    try {
      const found = await searchMirror(host, grounds, mirror);
      // A blind spot was decided on, and would be the same at every check.
      const findings = findingsOf(found).filter(({ code }) => code !== 'blind-spot');
      return { findings, verified: [verifiedIn(grounds.watch, found)] };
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

function eachMirror<T>({ mirrors }: Watch, work: (mirror: Mirror) => Promise<T>): Promise<T[]> {
  return mapToTheEnd(mirrors, work, Math.min(availableParallelism(), MIRRORS_AT_ONCE));
}

function searchMirror(host: Host, grounds: Grounds, mirror: Mirror): Promise<Search> {
  const { watch, policies } = grounds;
  return blaming(mirror.placeOf(), async () => {
    requireDecisions(mirror, Object.keys(watch.decisions));
    const setup = setupFor(mirror, policies);
    const [first, ...others] = await controllersFor(host, grounds, mirror);
    if (!first)
      throw new CannotRun('pin-not-found', `${watch.chart} has no pin that can be read. Run \`pinledger pins\`.`);
    return search(host, mirror, setup, [first, ...others]);
  });
}

function verifiedIn(watch: Watch, found: Search): Verified {
  const disagreements = found.causes.map((cause) => disagreementOf(found.mirror, cause));
  return { coverage: { ledger: watch.name, ...coverageOf(found) }, disagreements };
}
