import { isDeepStrictEqual } from 'node:util';
import { mergeOrders, sameSet } from '../core/order.js';
import { own } from '../core/values.js';
import { ANALYSER_REVISION } from '../derive/revision.js';
import type { InputSymbol } from '../derive/types.js';
import type { DecisionFacts, Facts, VersionFacts } from './facts.js';
import {
  LEDGER_FORMAT,
  type Acceptance,
  type Ledger,
  type LedgerDecision,
  type LedgerSymbol,
  type LedgerVersion,
} from './schema.js';
import { stillReviewed } from './still-reviewed.js';
import { allOf, condense } from './varying.js';
import { isReturn } from './versions.js';

/** One decision at one pinned version. */
interface Sighting extends DecisionFacts {
  version: VersionFacts;
}

/** Whether an environment came to its version by a promotion or a rollback. */
type Returned = (environment: string, version: VersionFacts) => boolean;

/** The ledger with today's facts in it, and with everything that people wrote still there. */
export function reconcile(previous: Ledger | undefined, facts: Facts): Ledger {
  const live = Object.entries(facts.entries).map(([name, entry]): [string, LedgerDecision] => {
    const sightings = facts.versions.flatMap((version) => {
      const decision = version.decisions[name];
      return decision ? [{ ...decision, version }] : [];
    });
    const recorded = own(previous?.decisions, name);
    const returned: Returned = (environment, version) =>
      previous !== undefined && recorded !== undefined && isReturn(previous, recorded, environment, version);
    return [name, reconcileDecision(recorded, entry, sightings, returned)];
  });
  const retired = Object.entries(previous?.decisions ?? {})
    .filter(([name]) => !Object.hasOwn(facts.entries, name))
    .map(([name, decision]): [string, LedgerDecision] => [name, { ...decision, retired: true }]);

  return {
    version: LEDGER_FORMAT,
    analyser: ANALYSER_REVISION,
    chart: facts.chart,
    preset: facts.preset,
    versions: Object.fromEntries(
      facts.versions.map((each) => [each.label, versionRecord(each, facts.versions.length)]),
    ),
    decisions: Object.fromEntries([...live, ...retired]),
  };
}

function versionRecord(
  { label, pinnedAs, environments, digest, ref, commit }: VersionFacts,
  versions: number,
): LedgerVersion {
  return {
    pinnedAs: sameSet(pinnedAs, [label]) ? undefined : pinnedAs,
    environments: versions > 1 ? environments.map(({ name }) => name) : undefined,
    digest,
    ref,
    commit,
  };
}

function reconcileDecision(
  previous: LedgerDecision | undefined,
  entry: string,
  sightings: Sighting[],
  returned: Returned,
): LedgerDecision {
  const idsOf = ({ symbols }: Sighting): string[] => symbols.map(({ id }) => id);
  const ids = mergeOrders(...sightings.toReversed().map(idsOf), Object.keys(previous?.symbols ?? {}));
  const otherOrders = sightings
    .map((sighting): [string, string[]] => [sighting.version.label, idsOf(sighting)])
    .filter(
      ([, order]) =>
        !isDeepStrictEqual(
          order,
          ids.filter((id) => order.includes(id)),
        ),
    );
  const unreviewed = new Map(
    sightings.flatMap(({ version: { commit }, unreviewed }) =>
      unreviewed ? [[commit, { commit, ...unreviewed }]] : [],
    ),
  );
  return {
    entry,
    movedTo: condense(sightings.map(({ version, movedTo }) => [version.label, movedTo])),
    accepted: acceptances(previous, entry, sightings),
    unreviewed: unreviewed.size > 0 ? [...unreviewed.values()] : undefined,
    order: otherOrders.length > 0 ? Object.fromEntries(otherOrders) : undefined,
    symbols: Object.fromEntries(ids.map((id) => [id, reconcileSymbol(previous?.symbols[id], id, sightings, returned)])),
  };
}

/** Each keeps where the entry stood at its commit, because the configured entry may be changed later. */
function acceptances(previous: LedgerDecision | undefined, entry: string, sightings: Sighting[]): Acceptance[] {
  // Where a person has taken every acceptance out, there is nothing to carry forward.
  if (previous?.accepted.length === 0) return [];
  const byCommit = new Map(
    previous?.accepted.map((each) => [each.commit, { ...each, entry: each.entry ?? previous.entry }]),
  );
  for (const { version, movedTo, unreviewed } of sightings) {
    const { commit } = version;
    if (!unreviewed)
      byCommit.set(commit, { ref: byCommit.get(commit)?.ref ?? version.ref, commit, entry: movedTo ?? entry });
  }
  return [...byCommit.values()].map((each) => ({ ...each, entry: each.entry === entry ? undefined : each.entry }));
}

function reconcileSymbol(
  previous: LedgerSymbol | undefined,
  id: string,
  sightings: Sighting[],
  returned: Returned,
): LedgerSymbol {
  const found = sightings.flatMap(({ version, symbols }) =>
    symbols.filter((symbol) => symbol.id === id).map((symbol) => ({ version, symbol })),
  );
  if (previous && found.length === 0) return { ...previous, retired: true, only: undefined };

  const fact = <T extends string | string[]>(of: (symbol: InputSymbol) => T | undefined) =>
    condense(found.map(({ version, symbol }) => [version.label, of(symbol)]));
  const settings = found.flatMap(({ version }) =>
    version.environments.map(({ name, settings }) => ({
      environment: name,
      value: settings.get(id),
      returned: returned(name, version),
    })),
  );
  const value = condense(settings.map(({ environment, value }) => [environment, value]));
  const reviewed = previous ? stillReviewed(previous, settings) : allOf(value);
  const { status = 'undecided', reason, evidence, policy, rule, excused } = previous ?? {};
  return {
    ...{ status, reason, evidence, policy, rule, excused },
    only: found.length < sightings.length ? found.map(({ version }) => version.label) : undefined,
    object: fact((symbol) => symbol.object),
    why: fact((symbol) => symbol.why),
    values: fact((symbol) => (symbol.values?.length ? symbol.values : undefined)),
    default: fact((symbol) => symbol.default),
    value,
    acceptedValues: sameSet(reviewed, allOf(value)) ? undefined : reviewed,
  };
}
