// The keys that the policies mention, as the one decision of a ledger that names no function.
import { sameSet } from '../../core/order.js';
import { own, unique } from '../../core/values.js';
import type { Decision, Difference, InputSymbol } from '../../derive/types.js';
import type { Host } from '../../host/host.js';
import { owns } from '../../impact/ownership.js';
import { isRead, keyReader } from '../../impact/reading.js';
import { replacementOf } from '../../impact/renames.js';
import type { Version } from '../../impact/types.js';
import { KEYS, ONLY_SET, SHARED, WHOLE_SOURCE } from '../../ledger/keys.js';
import type { Ledger, LedgerSymbol } from '../../ledger/schema.js';
import { parseId } from '../../ledger/symbols.js';
import { findEvidence, mentionedKeys } from '../../policy/evidence.js';
import type { Policy } from '../../policy/policy.js';
import { surfaceDifference } from '../../surface/difference.js';
import type { Presence } from '../../surface/types.js';
import type { Installation } from './installations.js';
import { versionOf, type Located } from './upstream.js';

/** What a release does with each key that the policies mention. */
export interface KeyReading {
  version: Version;
  presences: ReadonlyMap<string, Presence>;
}

/** A key that the ledger has stays watched however the policies spell it out. */
export function keysToWatch(policies: readonly Policy[], recorded: Ledger | undefined): string[] {
  const known = Object.keys(own(recorded?.decisions, KEYS)?.symbols ?? {}).map((id) => parseId(id).name);
  const stillThere = known.filter((text) => findEvidence(policies, { text }).length > 0);
  return unique([...mentionedKeys(policies), ...stillThere]).sort();
}

export async function readKeys(
  host: Host,
  located: Located,
  installations: readonly Installation[],
  keys: readonly string[],
): Promise<KeyReading> {
  const installs = installations.map(({ pin, controller }) => ({
    pin,
    written: [],
    manifests: undefined,
    containers: controller ? [controller] : [],
  }));
  const version = await versionOf(host, located, installs);
  // Where only a tag of the source is pinned, each prefix has its default.
  const isBare = installations.every(({ pin }) => pin.repository === '');
  const symbols = version.surface.symbols.map((symbol) => (isBare ? { ...symbol, prefix: undefined } : symbol));
  const presenceOf = keyReader({ ...version, surface: { ...version.surface, symbols } });
  return { version, presences: new Map(keys.map((key) => [key, named(version, key, presenceOf(key))])) };
}

/** To go through all keys that look alike is not to read another project's. */
function named(version: Version, key: string, presence: Presence): Presence {
  if (presence.status !== 'present' || presence.symbol.name === key) return presence;
  if (!presence.symbol.name.includes('*') || owns(version, key)) return presence;
  return { status: 'unknown', why: `it may be among ${presence.symbol.name}` };
}

export function keysDecision({ version, presences }: KeyReading): Decision {
  const symbols = [...presences].flatMap(([name, presence]): InputSymbol[] => {
    if (presence.status !== 'present') return [];
    const { kind, objects, values, writtenOnly, at, module } = presence.symbol;
    const why = writtenOnly ? ONLY_SET : owns(version, name) ? undefined : SHARED;
    return [{ id: `${kind}:${name}`, kind, name, object: objects?.join(', '), values, why, at: module ? [] : at }];
  });
  return { entry: WHOLE_SOURCE, at: { file: 'go.mod', line: 1 }, symbols, called: true, otherReaders: [] };
}

export function keysDifference(older: KeyReading, newer: KeyReading): Difference {
  const [before, after] = [keysDecision(older).symbols, keysDecision(newer).symbols];
  const namesake = (symbols: InputSymbol[], { name }: InputSymbol) => symbols.find((each) => each.name === name);
  const presence = ({ name }: InputSymbol): Presence => newer.presences.get(name) ?? { status: 'absent' };
  const lost = before.filter((symbol) =>
    symbol.why === ONLY_SET ? !namesake(after, symbol) : !isRead(presence(symbol)),
  );
  const removed = lost.filter((symbol) => symbol.why === undefined && presence(symbol).status === 'absent');
  const move = { before: older.version, after: newer.version };
  const difference = removed.length > 0 && surfaceDifference(move.before.surface, move.after.surface);
  return {
    entry: WHOLE_SOURCE,
    added: after.filter((symbol) => !namesake(before, symbol)),
    removed,
    changed: before.flatMap((was) => {
      const is = namesake(after, was);
      return is && !lost.includes(was) && isHandledOtherwise(was, is) ? [{ before: was, after: is }] : [];
    }),
    logic: [],
    replaced: removed.flatMap(({ id, name }) => {
      const old = older.presences.get(name);
      const next = difference && old?.status === 'present' && replacementOf({ ...move, difference }, old.symbol, name);
      return next ? [{ before: id, after: `${next.kind}:${next.name}` }] : [];
    }),
    mayHaveChanged: lost.filter((symbol) => !removed.includes(symbol)).map(({ id }) => id),
  };
}

/** A kind that is no longer named may be among those that are not known. */
function isHandledOtherwise(before: InputSymbol, after: InputSymbol): boolean {
  const kindsOf = ({ object = 'Object' }: InputSymbol): string[] => object.split(', ');
  const [was, is] = [kindsOf(before), kindsOf(after)];
  const gains = is.some((kind) => kind !== 'Object' && !was.includes(kind));
  const loses = !is.includes('Object') && !sameSet(was, is);
  return gains || loses || !sameSet(before.values ?? [], after.values ?? []);
}

/** A key is in the ledger because a policy mentions it, so it waits for no status, and goes when the mention does. */
export function settleKeys(ledger: Ledger, recorded: Ledger | undefined, readings: readonly KeyReading[]): void {
  const decision = own(ledger.decisions, KEYS);
  if (!decision) return;
  const entries = Object.entries(decision.symbols);
  const live = entries.filter(([, { retired }]) => !retired).map(([id]) => parseId(id).name);
  const kept = entries.flatMap(([id, symbol]): [string, LedgerSymbol][] => {
    const { name } = parseId(id);
    const presences = readings.flatMap(({ presences }) => presences.get(name) ?? []);
    const isNeedless = symbol.retired && (presences.length === 0 || live.includes(name));
    if (isNeedless) return (symbol.reason ?? symbol.keptBecause) === undefined ? [] : [[id, symbol]];
    return [[id, settled(symbol, own(own(recorded?.decisions, KEYS)?.symbols, id), presences)]];
  });
  decision.symbols = Object.fromEntries(kept);
}

/** A retired key with a `why` only warns. That is worked out anew each time, as a doubt may come or go at one commit. */
function settled(symbol: LedgerSymbol, previous: LedgerSymbol | undefined, presences: Presence[]): LedgerSymbol {
  if (previous && symbol.why === ONLY_SET && previous.why !== ONLY_SET && !symbol.retired)
    return { ...previous, retired: true, why: 'the controller still sets it' };
  if (!symbol.retired) return { ...symbol, status: symbol.status === 'undecided' ? 'read' : symbol.status };
  if (symbol.why === ONLY_SET || symbol.why === SHARED) return symbol;
  return { ...symbol, why: presences.find((each) => each.status === 'unknown')?.why };
}
