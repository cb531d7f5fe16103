import { loadConfig, type Config } from '../../config/load.js';
import { unlessCannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { unique } from '../../core/values.js';
import { count, listed } from '../../core/words.js';
import type { Host } from '../../host/host.js';
import type { HeldObject } from '../../impact/holdings.js';
import { droppedKeys, keyRemarks } from '../../impact/keys.js';
import { otherChanges } from '../../impact/others.js';
import { isKey, owns } from '../../impact/ownership.js';
import { settingRemarks, unseenFlags } from '../../impact/settings.js';
import type { Move } from '../../impact/types.js';
import { ignoredValues, refusedBySchema } from '../../impact/values.js';
import type { Pin } from '../../pins/pin.js';
import { readText, type Tree } from '../../tree/tree.js';
import { movedPins, type MovedPin } from '../facts/bumps.js';
import { hintsFor, type Deployment } from '../facts/deployments.js';
import { compareOutcomes } from '../facts/outcomes.js';
import { everyPin, pinText } from '../facts/pinned.js';
import { Surroundings } from '../facts/surroundings.js';
import { locate, moveBetween, versionOf } from '../facts/upstream.js';
import { orCouldNotRun, type Bump, type Outcome } from '../report.js';
import { conclude, Examination, examinedOf } from '../verdicts/review-report.js';

type Review = Examination<Bump>;

/**
 * Holds each pin that moved from `base` to `head` against `head`. The edits are the renames. An error fails the report
 * whatever the configuration's `review` says: what that does to a pull request is for the front to decide.
 */
export function review(base: Tree, head: Tree, host: Host, waivers?: Config['waivers']): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const config = await loadConfig(head);
    const [before, after] = [await everyPin(base, config), await everyPin(head, config)];
    const around = new Surroundings(head, host, config, after.pins);
    const reviews = await reviewEach(around, await movedPins(before.pins, after.pins));
    const unreadable = await inChangedFiles(base, head, after.findings);
    const waiving = config && { ...config, waivers: waivers ?? config.waivers };
    return conclude(head, waiving, reviews, unreadable, { bumps: reviews.map(({ summary }) => summary) });
  });
}

/** What `review` would say if each pin of `tree` were moved to the pin that `bump` gives for it. */
export function reviewAhead(tree: Tree, host: Host, bump: (pin: Pin) => Promise<Pin>): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const config = await loadConfig(tree);
    const { pins } = await everyPin(tree, config);
    const bumped: Pin[] = [];
    for (const pin of pins) bumped.push(await bump(pin));
    const reviews = await reviewEach(new Surroundings(tree, host, config, bumped), await movedPins(pins, bumped));
    return conclude(tree, config, reviews, [], { bumps: reviews.map(({ summary }) => summary) });
  });
}

/** A pin that cannot be read may have moved, if its file changed. */
async function inChangedFiles(base: Tree, head: Tree, findings: readonly Finding[]): Promise<Finding[]> {
  const changed = new Set<string | undefined>();
  for (const file of unique(findings.flatMap((each) => each.file ?? []))) {
    const [was, is] = await Promise.all([base, head].map((tree) => unlessCannotRun(readText(tree, file))));
    if (was !== is) changed.add(file);
  }
  return findings.filter(({ file }) => changed.has(file));
}

async function reviewEach(around: Surroundings, bumps: readonly [MovedPin, ...MovedPin[]][]): Promise<Review[]> {
  const reviews: Review[] = [];
  for (const [index, bump] of bumps.entries()) {
    const [from, to] = [pinText(bump[0].before), pinText(bump[0].after)];
    around.host.progress(`Reviewing ${bump[0].after.chart} ${to} (${index + 1} of ${bumps.length})`);
    for (const [first, ...others] of await around.byImage(bump, ({ before, after }) => [before, after])) {
      const examined = examinedOf([first.after, ...others.map(({ after }) => after)]);
      const found = new Examination<Bump>({ ...examined, from, to, others: [] });
      reviews.push(await found.run(() => reviewBump(around, found, [first, ...others])));
    }
  }
  // The tag of a sidecar, or of a program with no known source, is no bump of a controller.
  return reviews.filter(
    ({ failure, summary: { from, to, refs } }) => failure !== undefined || from !== to || refs?.from !== refs?.to,
  );
}

async function reviewBump(around: Surroundings, found: Review, pins: readonly MovedPin[]): Promise<void> {
  const { host, config } = around;
  const old = await around.deploy(pins.map(({ before }) => before));
  const now = await around.deploy(pins.map(({ after }) => after));
  for (const [index, after] of now.entries()) await reviewValues(found, old[index] ?? after, after);
  if (!old[0] || !now[0]) return;
  const hints = hintsFor(config, found.summary.chart);
  const located = await locate(host, [old[0], now[0]], hints);
  if ('why' in located) {
    found.limit(`only values checked: ${located.why}`);
    return;
  }
  const [was, is] = located;
  if (!was || !is) return;
  const [before, after] = [await versionOf(host, was, old), await versionOf(host, is, now)];
  const move = await moveBetween(before, after);
  found.noteSource(after);
  found.summary.refs = { from: was.ref, to: is.ref };
  found.release = `${was.commit}..${is.commit}`;
  found.add(settingRemarks(move));
  const unseen = unseenFlags(move);
  if (unseen.length > 0) found.limit(`${listed(unseen, 2)} not found in its source`);
  const objects = await reviewKeys(around, found, move, pins);
  const outcomes = await compareOutcomes(host, move, [was, is], hints, objects);
  found.add(outcomes.findings);
  for (const limit of outcomes.limits) found.limit(limit);
  found.summary.others = otherChanges(move, found.remarks);
}

async function reviewValues(found: Review, before: Deployment, after: Deployment): Promise<void> {
  if (before.manifests && after.refusal) {
    const { file, line } = after.pin;
    // What only the cluster knows may be what the chart misses.
    const severity = after.unknown.length > 0 ? 'warning' : 'error';
    found.add([{ ...after.refusal.toFinding(), severity, file, line, symbol: `render:${after.chart.name}` }]);
    found.limit('values and flags not checked: the chart does not render');
    return;
  }
  found.noteRenders([after, before]);
  if (!before.manifests || !after.manifests) return;
  const { findings, untried } = await ignoredValues(before, after);
  found.add([...findings, ...(await refusedBySchema(before, after))]);
  if (untried > 0) found.limit(`${count(untried, 'value')} not tried`);
}

/** Returns the objects that it came across. Other charts are rendered only where one of the controller's keys is gone. */
async function reviewKeys(
  around: Surroundings,
  found: Review,
  move: Move,
  pins: readonly MovedPin[],
): Promise<HeldObject[]> {
  const { before, after, difference } = move;
  const moved = pins.map((each) => each.after);
  const losesKeys = difference.removed.some(
    (symbol) => isKey(symbol) && !symbol.writtenOnly && owns(before, symbol.name),
  );
  if (losesKeys && around.pins.length > moved.length)
    around.host.progress(`Rendering the other charts, for keys that ${after.chart} dropped`);
  const holdings = await around.holdings(losesKeys ? around.pins : moved);
  const dropped = droppedKeys(move, unique(holdings.uses.map(({ key }) => key)));
  const readers = await around.readersOf(dropped, after);
  const staysBehind = around.pins.some(
    (pin) => pin.chart === after.chart && !moved.includes(pin) && pinText(pin) !== found.summary.to,
  );
  found.add(keyRemarks(move, holdings, { readerOf: (key) => readers.get(key), staysBehind }));
  found.noteUnread(holdings);
  return holdings.objects;
}
