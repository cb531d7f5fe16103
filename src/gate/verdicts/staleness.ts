import { isDeepStrictEqual } from 'node:util';
import { entriesOf, type Watch } from '../../config/load.js';
import type { Place } from '../../core/finding.js';
import { sameSet } from '../../core/order.js';
import { own, unique } from '../../core/values.js';
import { listed } from '../../core/words.js';
import { matchEnvironments } from '../../ledger/environments.js';
import type { LedgerFile } from '../../ledger/file.js';
import { isOfKeys } from '../../ledger/keys.js';
import type { Ledger, LedgerDecision, LedgerVersion } from '../../ledger/schema.js';
import { liveDecisions } from '../../ledger/symbols.js';
import { versionRunBy } from '../../ledger/versions.js';
import { pinText, type Pinned } from '../facts/pinned.js';

/** One way in which the ledger's file is behind. */
export interface Staleness extends Place {
  /** A pinned version, the list of decisions, what is derived and rendered, or something that is never excused. */
  cause: 'bump' | 'decisions' | 'facts' | 'other';
  message: string;
}

function pinsOf(label: string, { pinnedAs }: LedgerVersion): string[] {
  return pinnedAs ?? [label];
}

/** What the tree alone shows. */
export function stalenessInTree(pinned: Pinned, file: LedgerFile): Staleness[] {
  const { watch } = pinned;
  const { ledger } = file;
  if (ledger.chart !== watch.chart) {
    const message = `The ledger describes the chart ${ledger.chart}, not ${watch.chart}.`;
    return [{ cause: 'other', message, ...watch.placeOf('chart') }];
  }
  return [...movedPins(pinned, file), ...changedDecisions(watch, file)];
}

function movedPins({ pins }: Pinned, file: LedgerFile): Staleness[] {
  const { ledger, path } = file;
  const recorded = unique(Object.entries(ledger.versions).flatMap(([label, version]) => pinsOf(label, version)));
  const recordedAs = matchEnvironments(ledger, pins);
  const moved = pins.flatMap((pin): Staleness[] => {
    const names = recordedAs(pin.environment);
    const isNewName = !names.includes(pin.environment);
    const isListed = recorded.includes(pinText(pin));
    const isAdded = isNewName && names.every((name) => pins.some(({ environment }) => environment === name));
    const others = names
      .map((name) => versionRunBy(ledger, name))
      .map((ran) => (ran ? pinsOf(ran.label, ran) : recorded))
      .filter((texts) => !texts.includes(pinText(pin)));
    if (others.length === 0 || (isAdded && isListed)) return [];
    const described = listed(unique(others.flat())) || 'no version';
    const message = `${ledger.chart} is pinned at ${pinText(pin)} for ${pin.environment}, but the ledger describes ${described}.`;
    // Another release of pinledger may name environments otherwise, so a new name alone is no bump.
    return [{ cause: isNewName && isListed ? 'facts' : 'bump', message, file: pin.file, line: pin.line }];
  });
  const unpinned = recorded.filter((version) => !pins.map(pinText).includes(version));
  if (moved.some(({ cause }) => cause === 'bump') || unpinned.length === 0) return moved;
  const message = `The ledger describes ${ledger.chart} ${listed(unpinned)}, which is no longer pinned.`;
  return [...moved, { cause: 'bump', message, file: path, line: file.lineOf(['versions']) }];
}

function changedDecisions(watch: Watch, file: LedgerFile): Staleness[] {
  const decisions = liveDecisions(file.ledger);
  const differing = keysThatDiffer(
    Object.fromEntries(decisions.map(([name, { entry }]) => [name, entry])),
    entriesOf(watch),
  );
  if (differing.length > 0) {
    const message = `The configuration and the ledger disagree on ${listed(differing)}.`;
    return [{ cause: 'decisions', message, ...watch.placeOf('decisions') }];
  }
  // No derivation is empty, so this was done by hand, and would leave nothing to check.
  return decisions
    .filter(([, decision]) => !isOfKeys(decision) && Object.values(decision.symbols).every(({ retired }) => retired))
    .map(([name]) => ({
      cause: 'other',
      message: `The ledger lists no input of ${name}.`,
      file: file.path,
      line: file.lineOf(['decisions', name]),
    }));
}

/** What only fetching, rendering and deriving show, given that the pins are as recorded. */
export function stalenessAgainst(live: Ledger, { pins: [pin] }: Pinned, file: LedgerFile): Staleness[] {
  const { ledger, path } = file;
  const [was, is] = [Object.keys(ledger.versions), Object.keys(live.versions)];
  if (!sameSet(was, is)) {
    const message = `What is pinned now installs ${live.chart} ${listed(is)}, but the ledger describes ${listed(was)}.`;
    return [{ cause: 'bump', message, file: pin.file, line: pin.line }];
  }
  const differing = keysThatDiffer(factsOf(ledger), factsOf(live));
  const upstream = movedUpstream(live, file);
  if (upstream.length > 0 || differing.length === 0) return upstream;
  const message = `What the ledger records for ${listed(differing)} is not what is derived and rendered now.`;
  return [{ cause: 'facts', message, file: path, line: file.lineOf(['decisions', differing[0] ?? '']) }];
}

/** A version that the ledger lists, and that is no longer the same thing. */
export function movedUpstream(live: Ledger, file: LedgerFile): Staleness[] {
  return Object.entries(live.versions).flatMap(([label, now]) => {
    const then = own(file.ledger.versions, label) ?? now;
    const messages = {
      digest: `${live.chart} ${label} was published again: its digest is now ${now.digest ?? 'absent'}.`,
      commit: `The source of ${label} is now ${now.ref} at ${now.commit}, and was ${then.ref} at ${then.commit}.`,
    };
    return (['digest', 'commit'] as const)
      .filter((key) => then[key] !== now[key])
      .map((key): Staleness => ({
        cause: 'other',
        message: messages[key],
        file: file.path,
        line: file.lineOf(['versions', label, key]),
      }));
  });
}

/** Leaves out the order of symbols, the wording of pending reviews, and the reviewed values, which come from the file. */
function factsOf(ledger: Ledger): Record<string, unknown> {
  const isLeftOut = (key: string): boolean => key === 'acceptedValues' || key === 'rollbackValues';
  const facts = ({ movedTo, accepted, symbols }: LedgerDecision): unknown => {
    const all = { movedTo, accepted: accepted.map(({ commit }) => commit).sort(), symbols };
    return JSON.parse(JSON.stringify(all, (key, value: unknown) => (isLeftOut(key) ? undefined : value)));
  };
  return Object.fromEntries(liveDecisions(ledger).map(([name, decision]) => [name, facts(decision)]));
}

function keysThatDiffer(a: Record<string, unknown>, b: Record<string, unknown>): string[] {
  return unique([...Object.keys(a), ...Object.keys(b)]).filter((key) => !isDeepStrictEqual(own(a, key), own(b, key)));
}
