import type { Mirror, Watch } from '../../config/load.js';
import type { Controller } from '../../conform/controller.js';
import { decisionsOf } from '../../conform/mirror.js';
import { requireAmong } from '../../conform/validate.js';
import { groupBy } from '../../core/values.js';
import { logics } from '../../derive/derive.js';
import type { Host } from '../../host/host.js';
import type { Ledger, Status } from '../../ledger/schema.js';
import { liveSymbols, parseId } from '../../ledger/symbols.js';
import type { Policy } from '../../policy/policy.js';
import type { Release } from './releases.js';
import { renderedSettings } from './settings.js';

/** What is needed to verify the mirrors of one ledger. */
export interface Grounds {
  watch: Watch;
  releases: readonly Release[];
  ledger: Ledger | undefined;
  policies: readonly Policy[];
}

/** The decisions that a mirror names, once for each pinned version and each set of rendered settings. */
export async function controllersFor(
  host: Host,
  { watch, releases, ledger }: Grounds,
  mirror: Mirror,
): Promise<Controller[]> {
  const names = decisionsOf(mirror);
  const entries = names.map((name) => watch.decisions[name] ?? '');
  const pinnedIn = releases.flatMap(({ installations }) => installations.map(({ pin }) => pin.environment));
  for (const [index, name] of (mirror.environments ?? []).entries())
    requireAmong('environment', name, pinnedIn, mirror.placeOf('environments', index));
  const statuses = statusesIn(ledger, names);
  const controllers: Controller[] = [];
  for (const { source, ref, installations } of releases) {
    const found = await logics(host, source, entries, { opaque: watch.opaque, readers: true });
    const decisions = found.map(({ variants }, index) => ({ name: names[index] ?? '', variants }));
    const symbols = found.flatMap(({ decision }) => decision.symbols);
    const rendered = installations
      .filter(({ pin }) => mirror.environments?.includes(pin.environment) ?? true)
      .map((each) => ({ environment: each.pin.environment, ...renderedSettings(watch, each, symbols) }));
    for (const group of groupBy(rendered, ({ given, open }) => JSON.stringify([given, open])).values()) {
      const [{ given, open }] = group;
      controllers.push({
        ref,
        environments: group.map(({ environment }) => environment),
        decisions,
        statuses,
        given: { ...given, ...mirror.given },
        open: open?.filter((id) => !Object.hasOwn(mirror.given, id)),
      });
    }
  }
  return controllers;
}

/** An input is unread only if it is so in each of the decisions. */
function statusesIn(ledger: Ledger | undefined, decisions: readonly string[]): Map<string, Status> {
  const symbols = (ledger ? liveSymbols(ledger) : []).filter(({ decision }) => decisions.includes(decision));
  const unreadFirst = symbols.sort(
    (a, b) => Number(b.symbol.status === 'unread') - Number(a.symbol.status === 'unread'),
  );
  return new Map(unreadFirst.map(({ id, symbol }) => [`${parseId(id).kind}:${parseId(id).name}`, symbol.status]));
}
