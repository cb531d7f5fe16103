import type { Watch } from '../../config/load.js';
import { CannotRun } from '../../core/cannot-run.js';
import type { Code } from '../../core/codes.js';
import { groupBy, own, unique } from '../../core/values.js';
import { isChanged } from '../../derive/difference.js';
import { derive, diff } from '../../derive/derive.js';
import type { Decision, Difference } from '../../derive/types.js';
import type { Host } from '../../host/host.js';
import { isKey } from '../../impact/ownership.js';
import type { Acceptance, Ledger, LedgerDecision } from '../../ledger/schema.js';
import { isAccepted } from '../../ledger/versions.js';
import type { SourceFiles } from '../../source/files.js';
import { openCommit } from '../../source/source.js';
import { renames } from '../../surface/renames.js';
import { keysDecision, keysDifference, readKeys, type KeyReading } from './keys.js';
import type { Release } from './releases.js';
import { renderedSettings } from './settings.js';
import type { Located } from './upstream.js';

/** A decision at a commit that nobody has accepted, against one that somebody has. */
export interface Comparison {
  since: Acceptance;
  after: Decision;
  /** Undefined where the accepted commit can no longer be fetched or derived. */
  found: { before: Decision; difference: Difference } | undefined;
}

interface Question {
  name: string;
  after: Decision;
  since: Required<Acceptance>;
}

/** Rewritten upstream history must leave a way forward: a review without a diff. */
const BASELINE_GONE: readonly Code[] = ['ref-not-found', 'entry-not-found', 'derivation-failed'];

/** By decision. A decision that is new, or whose commit is accepted already, has nothing to be compared with. */
export async function compareRelease(
  host: Host,
  watch: Watch,
  ledger: Ledger | undefined,
  release: Release,
): Promise<Map<string, Comparison>> {
  const questions = [...release.decisions].flatMap(([name, after]) => {
    const recorded = own(ledger?.decisions, name);
    if (!ledger || !recorded || isAccepted(recorded, release.commit)) return [];
    return baselines(ledger, recorded, release).map((since) => question(name, after, recorded, since));
  });
  const comparisons = new Map<string, Comparison>();
  for (const group of groupBy(questions, ({ since }) => since.commit).values()) {
    const open = group.filter(({ name }) => !isQuiet(comparisons.get(name)));
    for (const [name, comparison] of await compareWith(host, watch, release, open)) {
      if (!comparisons.get(name)?.found || isQuiet(comparison)) comparisons.set(name, comparison);
    }
  }
  return comparisons;
}

/** `doubts` is the code that was not followed and may have changed. With any, finding no change proves nothing. */
export type Likeness = { changed: true } | { changed: false; doubts: string[] };

/** How the decisions of a release that the ledger knows stand to those at another commit, which is accepted. */
export async function likenessTo(
  host: Host,
  watch: Watch,
  ledger: Ledger,
  release: Release,
  commit: string,
): Promise<Likeness> {
  const questions: Question[] = [];
  for (const [name, after] of release.decisions) {
    const recorded = own(ledger.decisions, name);
    if (!recorded) continue;
    const since = recorded.accepted.find((each) => each.commit === commit);
    if (!since) return { changed: true };
    questions.push(question(name, after, recorded, since));
  }
  const comparisons = (await compareWith(host, watch, release, questions)).map(([, comparison]) => comparison);
  if (!comparisons.every(isQuiet)) return { changed: true };
  return { changed: false, doubts: comparisons.flatMap(({ found }) => found?.difference.mayHaveChanged ?? []) };
}

function question(name: string, after: Decision, recorded: LedgerDecision, since: Acceptance): Question {
  return { name, after, since: { ...since, entry: since.entry ?? recorded.entry } };
}

function isQuiet(comparison: Comparison | undefined): boolean {
  return comparison?.found !== undefined && !isChanged(comparison.found.difference);
}

/**
 * The accepted commits behind the versions that the ledger lists, the one that this release replaces first.
 * Older acceptances do not count: a release that goes back to abandoned logic changes what the policy must do.
 */
function baselines(ledger: Ledger, { accepted, unreviewed }: LedgerDecision, release: Release): Acceptance[] {
  const names = release.installations.map(({ pin }) => pin.environment);
  const versions = Object.values(ledger.versions).reverse();
  const replaced = versions.filter(({ environments }) => environments?.some((name) => names.includes(name)));
  const commits = [...replaced, ...versions].map(
    ({ commit }) => unreviewed?.find((each) => each.commit === commit)?.since ?? commit,
  );
  const inUse = unique(commits).flatMap((commit) => accepted.filter((each) => each.commit === commit));
  return inUse.length > 0 ? inUse : accepted.slice(-1);
}

/** The questions share their accepted commit. */
async function compareWith(
  host: Host,
  watch: Watch,
  release: Release,
  questions: readonly Question[],
): Promise<[string, Comparison][]> {
  if (!questions[0]) return [];
  let befores: Decision[] = [];
  let differences: Difference[] = [];
  try {
    const source = await openCommit(release.origin.fetcher, release.origin.source, questions[0].since);
    [befores, differences] = release.keys
      ? await compareKeys(host, release, release.keys, {
          ...release.origin,
          ...questions[0].since,
          chart: watch.chart,
          files: source,
        })
      : await compareDecisions(host, watch, release, questions, source);
  } catch (error) {
    if (!(error instanceof CannotRun && BASELINE_GONE.includes(error.code))) throw error;
  }
  return questions.map(({ name, since, after }, index) => {
    const [before, difference] = [befores[index], differences[index]];
    return [name, { since, after, found: before && difference && { before, difference } }];
  });
}

async function compareDecisions(
  host: Host,
  watch: Watch,
  release: Release,
  questions: readonly Question[],
  source: SourceFiles,
): Promise<[Decision[], Difference[]]> {
  const options = { opaque: watch.opaque, readers: true };
  const entries = questions.map(({ since, after }) => ({ before: since.entry, after: after.entry }));
  const befores = await derive(
    host,
    source,
    entries.map(({ before }) => before),
    options,
  );
  const symbols = questions.flatMap(({ after }) => after.symbols);
  const settings = renderedSettings(watch, release.installations[0], symbols);
  const differences = await diff(host, source, release.source, entries, { ...options, settings });
  return [befores, differences.map(withReplacedKeys)];
}

function withReplacedKeys(difference: Difference): Difference {
  const replaced = renames(difference.removed.filter(isKey), difference.added, []);
  return { ...difference, replaced: replaced.map(({ from, to }) => ({ before: from, after: to })) };
}

async function compareKeys(
  host: Host,
  { installations }: Release,
  newer: KeyReading,
  accepted: Located,
): Promise<[Decision[], Difference[]]> {
  const older = await readKeys(host, accepted, installations, [...newer.presences.keys()]);
  return [[keysDecision(older)], [keysDifference(older, newer)]];
}
