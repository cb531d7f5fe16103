import { isDeepStrictEqual } from 'node:util';
import { mergeOrders, sameSet } from '../core/order.js';
import { own } from '../core/values.js';
import { unseenText } from '../derive/blind-spots.js';
import { ANALYSER_REVISION } from '../derive/revision.js';
import type { InputSymbol } from '../derive/types.js';
import { carryOver, type Recorded } from './carry-over.js';
import { matchEnvironments } from './environments.js';
import type { DecisionFacts, Facts, VersionFacts } from './facts.js';
import {
  LEDGER_FORMAT,
  type Acceptance,
  type Ledger,
  type LedgerDecision,
  type LedgerSymbol,
  type LedgerVersion,
} from './schema.js';
import { condense } from './varying.js';

/** One decision at one pinned version. */
interface DecisionAtVersion extends DecisionFacts {
  version: VersionFacts;
}

type RecordedDecision = Omit<Recorded, 'symbol'>;

/** The ledger with today's facts in it, and with everything that people wrote still there. */
export function reconcile(previous: Ledger | undefined, facts: Facts): Ledger {
  const pinned = facts.versions.flatMap(({ environments }) =>
    environments.map(({ name, file }) => ({ environment: name, file })),
  );
  const recorded = previous && { ledger: previous, recordedAs: matchEnvironments(previous, pinned) };
  const live = Object.entries(facts.entries).map(([name, entry]): [string, LedgerDecision] => {
    const derived = facts.versions.flatMap((version) => {
      const decision = version.decisions[name];
      return decision ? [{ ...decision, version }] : [];
    });
    const decision = own(previous?.decisions, name);
    return [name, reconcileDecision(recorded && decision && { ...recorded, decision }, entry, derived)];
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
  recorded: RecordedDecision | undefined,
  entry: string,
  derived: DecisionAtVersion[],
): LedgerDecision {
  const previous = recorded?.decision;
  const idsOf = ({ symbols }: DecisionAtVersion): string[] => symbols.map(({ id }) => id);
  const ids = mergeOrders(...derived.toReversed().map(idsOf), Object.keys(previous?.symbols ?? {}));
  const otherOrders = derived
    .map((each): [string, string[]] => [each.version.label, idsOf(each)])
    .filter(
      ([, order]) =>
        !isDeepStrictEqual(
          order,
          ids.filter((id) => order.includes(id)),
        ),
    );
  const unreviewed = new Map(
    derived.flatMap(({ version: { commit }, unreviewed }) => (unreviewed ? [[commit, { commit, ...unreviewed }]] : [])),
  );
  return {
    entry,
    movedTo: condense(derived.map(({ version, movedTo }) => [version.label, movedTo])),
    accepted: acceptances(previous, entry, derived),
    unreviewed: unreviewed.size > 0 ? [...unreviewed.values()] : undefined,
    order: otherOrders.length > 0 ? Object.fromEntries(otherOrders) : undefined,
    symbols: Object.fromEntries(ids.map((id) => [id, reconcileSymbol(recorded, id, derived)])),
  };
}

/** Each keeps where the entry stood at its commit, because the configured entry may be changed later. */
function acceptances(previous: LedgerDecision | undefined, entry: string, derived: DecisionAtVersion[]): Acceptance[] {
  // Where a person has taken every acceptance out, there is nothing to carry forward.
  if (previous?.accepted.length === 0) return [];
  const byCommit = new Map(
    previous?.accepted.map((each) => [each.commit, { ...each, entry: each.entry ?? previous.entry }]),
  );
  for (const { version, movedTo, unreviewed } of derived) {
    const { commit } = version;
    if (!unreviewed)
      byCommit.set(commit, { ref: byCommit.get(commit)?.ref ?? version.ref, commit, entry: movedTo ?? entry });
  }
  return [...byCommit.values()].map((each) => ({ ...each, entry: each.entry === entry ? undefined : each.entry }));
}

/** An input whose Go type is renamed takes over what people wrote under its old id. */
function recordedSymbol(
  { symbols }: LedgerDecision,
  id: string,
  derived: DecisionAtVersion[],
): LedgerSymbol | undefined {
  const rename = derived.flatMap(({ renamed = [] }) => renamed).find(({ after }) => after === id);
  return own(symbols, id) ?? (rename && own(symbols, rename.before));
}

function reconcileSymbol(
  recorded: RecordedDecision | undefined,
  id: string,
  derived: DecisionAtVersion[],
): LedgerSymbol {
  const previous = recorded && recordedSymbol(recorded.decision, id, derived);
  const found = derived.flatMap(({ version, symbols }) =>
    symbols.filter((symbol) => symbol.id === id).map((symbol) => ({ version, symbol })),
  );
  if (previous && found.length === 0) {
    const hidden = derived.flatMap(({ unseen = [] }) => unseen).find(({ symbol }) => symbol.id === id);
    const successor = derived.flatMap(({ replaced = [] }) => replaced).find(({ before }) => before === id);
    return {
      ...previous,
      retired: true,
      only: undefined,
      ...(successor && { replacedBy: successor.after }),
      ...(hidden && { why: unseenText(hidden.behind) }),
    };
  }

  const fact = <T extends string | string[]>(of: (symbol: InputSymbol) => T | undefined) =>
    condense(found.map(({ version, symbol }) => [version.label, of(symbol)]));
  const settings = derived.flatMap(({ version }) =>
    version.environments.map(({ name, settings }) => ({
      environment: name,
      version,
      value: found.some((each) => each.version === version) ? settings.get(id) : undefined,
    })),
  );
  // `keptBecause` ends here: the reason for outlasting one drop does not excuse the next.
  const { status = 'undecided', reason, evidence, policy, rule, excused } = previous ?? {};
  return {
    ...{ status, reason, evidence, policy, rule, excused },
    only: found.length < derived.length ? found.map(({ version }) => version.label) : undefined,
    object: fact((symbol) => symbol.object),
    why: fact((symbol) => symbol.why),
    values: fact((symbol) => (symbol.values?.length ? symbol.values : undefined)),
    default: fact((symbol) => symbol.default),
    value: condense(settings.flatMap(({ environment, value }) => (value === undefined ? [] : [[environment, value]]))),
    // A new symbol is undecided, and whoever decides it sees its values.
    ...(previous && carryOver({ ...recorded, symbol: previous }, settings)),
  };
}
