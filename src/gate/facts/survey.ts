import { entriesOf, isForKeys, type Watch } from '../../config/load.js';
import type { Finding } from '../../core/finding.js';
import { unique, uniqueBy } from '../../core/values.js';
import type { Host } from '../../host/host.js';
import type { DecisionFacts, VersionFacts } from '../../ledger/facts.js';
import { reconcile } from '../../ledger/reconcile.js';
import { withConfiguredNames } from '../../ledger/renamed-decisions.js';
import type { Ledger } from '../../ledger/schema.js';
import type { Tree } from '../../tree/tree.js';
import { changesIn, toReview, valueChanges } from '../verdicts/changes.js';
import { compareRelease, type Comparison } from './compare.js';
import { pinText, type Pinned } from './pinned.js';
import { deriveReleases, type Release } from './releases.js';
import type { Change } from '../report.js';
import { strangeKeys } from '../verdicts/keys.js';
import { effectiveSettings } from './settings.js';
import { sourceNotices } from '../verdicts/source-notices.js';
import { keysToWatch, settleKeys } from './keys.js';
import { policiesOf } from './policies.js';

export interface Survey {
  /** The ledger as `sync` would write it. */
  ledger: Ledger;
  releases: Release[];
  changes: Change[];
  /** What rendering and deriving turned up besides. */
  findings: Finding[];
}

/** Follows every pin of one chart to its render and its source, and sets what it finds against the recorded ledger. */
export async function survey(tree: Tree, host: Host, pinned: Pinned, saved: Ledger | undefined): Promise<Survey> {
  const { watch } = pinned;
  const configured = { chart: watch.chart, preset: watch.presetStamp, entries: entriesOf(watch) };
  const recorded = saved && withConfiguredNames(saved, configured);
  const policies = isForKeys(watch) ? await policiesOf(tree, host, watch) : [];
  const releases = await deriveReleases(host, pinned, isForKeys(watch) ? keysToWatch(policies, recorded) : undefined);
  const surveyed = [];
  for (const release of releases) {
    surveyed.push(surveyRelease(watch, release, await compareRelease(host, watch, recorded, release)));
  }
  const ledger = reconcile(recorded, { ...configured, versions: surveyed.map(({ facts }) => facts) });
  const readings = releases.flatMap(({ keys }) => keys ?? []);
  if (isForKeys(watch)) settleKeys(ledger, recorded, readings);
  const changes = [...surveyed.flatMap((each) => each.changes), ...valueChanges(ledger)];
  return {
    ledger,
    releases,
    changes: uniqueBy(changes, ({ decision, kind, subject, detail }) =>
      [decision, kind, subject, detail].join('\n'),
    ).map((change) => ({ ledger: watch.name, ...change })),
    findings: [...surveyed.flatMap(({ findings }) => findings), ...strangeKeys(watch, ledger, readings, policies)],
  };
}

function surveyRelease(
  watch: Watch,
  release: Release,
  comparisons: ReadonlyMap<string, Comparison>,
): { facts: VersionFacts; changes: Omit<Change, 'ledger'>[]; findings: Finding[] } {
  const { label, digest, ref, commit, installations } = release;
  const decisions = [...release.decisions];
  const symbols = decisions.flatMap(([, decision]) => decision.symbols);
  const environments = installations.map((each) => ({
    name: each.pin.environment,
    file: each.pin.file,
    ...effectiveSettings(watch, each, symbols),
  }));
  const decisionFacts = decisions.map(([name, { movedTo, symbols }]): [string, DecisionFacts] => {
    const comparison = comparisons.get(name);
    const changes = comparison ? toReview(comparison) : [];
    const unreviewed = comparison && changes.length > 0 ? { since: comparison.since.commit, changes } : undefined;
    const { renamed, replaced, unseen } = comparison?.found?.difference ?? {};
    return [name, { movedTo, symbols, renamed, replaced, unseen, unreviewed }];
  });
  const pinnedAs = unique(installations.map(({ pin }) => pinText(pin)));
  return {
    facts: { label, pinnedAs, digest, ref, commit, environments, decisions: Object.fromEntries(decisionFacts) },
    changes: [...comparisons].flatMap(([decision, comparison]) =>
      changesIn(comparison, release.origin.source, commit).map((change) => ({ decision, ...change })),
    ),
    findings: [
      ...[...installations, ...environments].flatMap(({ findings }) => findings),
      ...decisions.flatMap(([name, decision]) => sourceNotices(watch, name, ref, decision, comparisons.get(name))),
    ],
  };
}
