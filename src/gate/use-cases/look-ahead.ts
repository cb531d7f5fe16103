import { latestVersion } from '../../chart/fetch.js';
import { isExactVersion, satisfies } from '../../chart/versions.js';
import { requireConfig } from '../../config/load.js';
import { blaming } from '../../core/cannot-run.js';
import type { Host } from '../../host/host.js';
import { readLedger } from '../../ledger/file.js';
import type { Pin } from '../../pins/pin.js';
import type { Tree } from '../../tree/tree.js';
import { judgeLedger } from '../verdicts/judge-ledger.js';
import { combine, type LedgerOutcome } from '../ledger-outcome.js';
import { findPinned, type Pinned, type PinnedCharts } from '../facts/pinned.js';
import { policiesOf } from '../facts/policies.js';
import { quietnessOf } from '../verdicts/quiet-bump.js';
import { orCouldNotRun, type Outcome } from '../report.js';
import { locateIn, previewSync, summarise } from '../summary.js';
import { survey } from '../facts/survey.js';

/** What a bump to the newest published chart will ask for. Ledgers that are at the newest are left out. */
export function lookAhead(tree: Tree, host: Host): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const scan = await findPinned(tree, await requireConfig(tree));
    const outcomes: LedgerOutcome[] = [];
    for (const { watch, pins } of scan.pinned) {
      const [first, ...others] = pins;
      const bumped: Pinned['pins'] = [await newestOf(host, first)];
      for (const pin of others) bumped.push(await newestOf(host, pin));
      if (bumped.some((pin) => !pins.includes(pin)))
        outcomes.push(await previewBump(tree, host, { watch, pins: bumped }));
    }
    const notes = notesOn(scan, outcomes);
    return { report: { ...combine(outcomes, scan).report, notes }, edits: [] };
  });
}

/** Says what was not looked at, so that silence about a chart means that it is at its newest. */
function notesOn({ pinned, complete }: PinnedCharts, outcomes: readonly LedgerOutcome[]): string[] | undefined {
  const tags = pinned.flatMap(({ watch, pins }) =>
    pins
      .filter(({ repository }) => repository === '')
      .map(
        ({ version }) =>
          `${watch.name} is pinned at the source tag ${version}, which has no chart repository to ask for a newer one.`,
      ),
  );
  if (tags.length > 0) return tags;
  return complete && outcomes.length === 0 ? ['Every watched chart is pinned at its newest version.'] : undefined;
}

/** The same pin where there is nothing newer to move to. A bare source tag has no repository to ask. */
export async function newestOf(host: Host, pin: Pin): Promise<Pin> {
  if (pin.repository === '' || pin.local) return pin;
  const version = await blaming(pin, () => latestVersion(host, pin));
  const current =
    satisfies(version, pin.version) || (isExactVersion(pin.version) && satisfies(version, `<=${pin.version}`));
  return current ? pin : { ...pin, version, digest: undefined, tagFilter: undefined };
}

async function previewBump(tree: Tree, host: Host, pinned: Pinned): Promise<LedgerOutcome> {
  const { watch, pins } = pinned;
  const file = await readLedger(tree, watch.name);
  const live = await survey(tree, host, pinned, file?.ledger);
  const { ledger, changes, findings } = live;
  const locate = locateIn(file, pins[0]);
  const policies = await policiesOf(tree, host, watch);
  return {
    summary: {
      ...summarise(pinned, file?.ledger, ledger),
      ...(file ? await quietnessOf(host, watch, file.ledger, live) : { quietBump: false }),
    },
    findings: [...judgeLedger(ledger, policies, locate), ...findings],
    changes,
    undecided: previewSync(watch.name, file, ledger).undecided,
    edits: [],
  };
}
