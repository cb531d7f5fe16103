import { loadConfig } from '../../config/load.js';
import { CannotRun } from '../../core/cannot-run.js';
import { groupBy, unique } from '../../core/values.js';
import { listed } from '../../core/words.js';
import type { Host } from '../../host/host.js';
import { lockedGates } from '../../impact/settings.js';
import { droppedRemarks, strangeKeys, strangeSwitches, unknownRemarks, type Stranger } from '../../impact/strangers.js';
import type { Version } from '../../impact/types.js';
import type { Pin } from '../../pins/pin.js';
import type { Tree } from '../../tree/tree.js';
import { hintsFor } from '../facts/deployments.js';
import { Past } from '../facts/past.js';
import { everyPin, pinText } from '../facts/pinned.js';
import { Surroundings } from '../facts/surroundings.js';
import { locate, moveBetween, versionOf, type Located } from '../facts/upstream.js';
import { orCouldNotRun, type Audited, type Outcome } from '../report.js';
import { conclude, Examination, examinedOf } from '../verdicts/review-report.js';

type Audit = Examination<Audited>;

/** The keys, flags and gates that the repository uses and its pinned versions do not have. The edits are the renames. */
export function audit(tree: Tree, host: Host, { charts }: { charts?: readonly string[] } = {}): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const config = await loadConfig(tree);
    const scan = await everyPin(tree, config);
    const wanted = scan.pins.filter(({ chart }) => charts?.includes(chart) ?? true);
    const missing = charts?.filter((name) => !wanted.some(({ chart }) => chart === name)) ?? [];
    if (wanted.length === 0 || missing.length > 0) {
      const message = `No pin of ${listed(missing) || 'any chart'} was found. \`pinledger pins\` lists the charts that are pinned.`;
      throw new CannotRun('pin-not-found', message);
    }
    const around = new Surroundings(tree, host, config, scan.pins);
    const versions = [...groupBy(wanted, (pin) => JSON.stringify([pin.chart, pinText(pin)])).values()];
    const audits: Audit[] = [];
    for (const [index, version] of versions.entries()) {
      host.progress(`Auditing ${version[0].chart} ${pinText(version[0])} (${index + 1} of ${versions.length})`);
      for (const pins of await around.byImage(version, (pin) => [pin])) {
        const found = new Examination<Audited>({ ...examinedOf(pins), version: pinText(pins[0]) });
        audits.push(await found.run(() => auditVersion(around, found, pins, wanted)));
      }
    }
    return conclude(tree, config, audits, charts ? [] : scan.findings, {
      audited: audits.map(({ summary }) => summary),
    });
  });
}

async function auditVersion(
  around: Surroundings,
  found: Audit,
  pins: readonly Pin[],
  rendered: readonly Pin[],
): Promise<void> {
  const { host, config } = around;
  const deployments = await around.deploy(pins);
  found.noteRenders(deployments);
  const located = deployments[0] ? await locate(host, [deployments[0]], hintsFor(config, found.summary.chart)) : [];
  if ('why' in located) {
    found.limit(`not checked: ${located.why}`);
    return;
  }
  if (!located[0]) return;
  const version = await versionOf(host, located[0], deployments);
  found.noteSource(version);
  found.summary.ref = version.ref;
  found.add(deployments.flatMap((install) => lockedGates(version, install)));
  const holdings = await around.holdings(rendered);
  const keys = strangeKeys(version, holdings.uses);
  const readers = await around.readersOf(unique(keys.map(({ name }) => name)), version);
  const staysBehind = around.pins.some((pin) => pin.chart === version.chart && !pins.includes(pin));
  const past = new Past(host, located[0], version);
  for (const stranger of [...keys.filter(({ name }) => !readers.has(name)), ...strangeSwitches(version)]) {
    if (stranger.ownDoing) found.add(stranger.ownDoing);
    else await judge(found, version, stranger, past, staysBehind);
  }
}

/** A library's flag is in no surface, so only what an earlier release is seen to have had can be an error. */
async function judge(
  found: Audit,
  after: Version & Located,
  stranger: Stranger,
  past: Past,
  staysBehind: boolean,
): Promise<void> {
  const drop = await past.dropOf((version) => stranger.symbolIn(version) !== undefined);
  const symbol = drop && stranger.symbolIn(drop.last);
  if (!drop || !symbol) {
    found.add(unknownRemarks(after, stranger));
    return;
  }
  const { last: before, by, isExact } = drop;
  const move = await moveBetween(before, after);
  found.add(
    droppedRemarks(move, stranger, symbol, isExact ? `in ${by}` : `after ${before.ref}, by ${by}`, staysBehind),
  );
}
