// The annotation and label keys of a repository, held against a bump.
import type { Finding } from '../core/finding.js';
import { sameSet } from '../core/order.js';
import { groupBy } from '../core/values.js';
import { listed, quoted } from '../core/words.js';
import type { Presence, SurfaceSymbol } from '../surface/types.js';
import type { HeldObject, Holdings, KeyUse } from './holdings.js';
import { isKey, owns } from './ownership.js';
import { isRead, keyReader, movedByPrefix } from './reading.js';
import { replacementOf, type Remark } from './renames.js';
import type { Move, Version } from './types.js';
import { named, releaseName, upstreamOf } from './wording.js';

/** What else the repository pins. */
export interface Neighbours {
  /** The chart of another controller that reads a key. */
  readerOf(key: string): string | undefined;
  /** Whether the same chart stays at an older release somewhere. */
  staysBehind: boolean;
}

type Verdict = Pick<Remark, 'code' | 'severity' | 'message' | 'rename'>;

/** The controller's own keys among `keys` that the bump leaves unread. */
export function droppedKeys({ before, after }: Move, keys: readonly string[]): string[] {
  const [was, is] = [keyReader(before), keyReader(after)];
  return keys.filter((key) => isRead(was(key)) && is(key).status === 'absent' && owns(before, key));
}

export function keyRemarks(move: Move, { uses, objects }: Holdings, neighbours: Neighbours): Remark[] {
  const [was, is] = [keyReader(move.before), keyReader(move.after)];
  const remarks = [...groupBy(uses, ({ key }) => key)].flatMap(([key, ofKey]) => {
    const [old, now] = [was(key), is(key)];
    const symbol = now.status === 'present' ? now.symbol : old.status === 'present' ? old.symbol : undefined;
    if (!symbol) return [];
    const upstream = upstreamOf(now.status === 'present' ? move.after : move.before, symbol);
    return ofKey.flatMap((use) => {
      const verdict = verdictOn(move, use, old, now, neighbours);
      return verdict ? [{ ...verdict, file: use.file, line: use.line, symbol: `${symbol.kind}:${key}`, upstream }] : [];
    });
  });
  const handled = objects.filter(({ keys }) => keys.some((key) => isRead(is(key)) && owns(move.after, key)));
  return [...remarks, ...keyDefaults(move, handled)];
}

function verdictOn(move: Move, use: KeyUse, old: Presence, now: Presence, neighbours: Neighbours): Verdict | undefined {
  const warning = (code: Finding['code'], what: string): Verdict => ({
    code,
    severity: 'warning',
    message: `${releaseName(move.after)} ${what}`,
  });
  const { key } = use;
  if (isRead(now)) {
    // A chart's own objects are written for its release.
    if (use.renderedBy === move.after.chart || !mayBeOn(now.symbol, use.object)) return undefined;
    const change = isRead(old) && handlingChange(old.symbol, now.symbol, use.value);
    if (change) return warning('key-changed', `handles the value of ${key} differently: ${change}. Check yours.`);
    if (isRead(old) || old.status === 'unknown' || use.value === undefined || isSuccessor(move, now.symbol))
      return undefined;
    // Inside another object's template, a key that the controller sets is a copy of its work, as on a restored Secret.
    if (old.status === 'present' && !use.object) return undefined;
    const before = old.status === 'present' ? 'was only seen to set it' : 'was not seen to';
    return warning('key-added', `reads ${key}, and ${move.before.ref} ${before}. Check that you mean it.`);
  }
  if (old.status !== 'present' || use.renderedBy === move.after.chart) return undefined;
  if (old.symbol.writtenOnly) {
    if (now.status !== 'absent' || !owns(move.before, key)) return undefined;
    return warning('key-dropped', `no longer sets ${key}. Check what relies on it.`);
  }
  if (now.status === 'unknown')
    return warning('key-dropped', `is no longer seen to read ${key}, but ${now.why}. Check its release notes.`);
  if (now.status === 'present') {
    return (
      use.object && warning('key-dropped', `still sets ${key}, and is no longer seen to read it. Check why you set it.`)
    );
  }
  if (!owns(move.before, key)) {
    return warning(
      'key-dropped',
      `no longer reads ${key}, which is another project's. Check whether you rely on that.`,
    );
  }
  const reader = neighbours.readerOf(key);
  if (reader)
    return warning('key-dropped', `no longer reads ${key}, though ${reader} does. Check which one it is meant for.`);
  return underOtherPrefix(move.after, key) ?? deadKey(move, use, old.symbol, neighbours.staysBehind);
}

/** A use of a key that `symbol` stood for before the move, and that nothing reads after it. */
export function deadKey(move: Move, use: KeyUse, symbol: SurfaceSymbol, staysBehind: boolean): Verdict {
  const { key, beside, renderedBy } = use;
  const replacement = replacementOf(move, symbol, key);
  const fact = `${releaseName(move.after)} no longer reads ${key}${renderedBy ? `, which the chart ${renderedBy} renders` : ''}.`;
  const dead = (remedy: string): Verdict => ({ code: 'key-dropped', severity: 'error', message: `${fact} ${remedy}` });
  if (!replacement) return dead('Look in its release notes for what takes its place, or remove it.');
  const { name, prefix } = replacement;
  if (beside.includes(name)) return { ...dead(`${name} stands beside it, so it can go.`), severity: 'notice' };
  if (staysBehind) return dead(`Add ${name} beside it, since an older release is still pinned too.`);
  // Two keys that become one would be a duplicate, and only a person knows which value is meant.
  const rival = beside.find((other) => other !== key && isRenamedTo(move, other, replacement));
  if (rival) return dead(`Put one ${name} in the place of it and of ${rival}.`);
  const verdict = dead(`Rename it to ${name}${prefix ? `, or keep the old prefix with ${settingName(prefix)}` : ''}.`);
  // The test of a prefix is written without the star.
  return renderedBy ? verdict : { ...verdict, rename: { from: key.replace(/\*$/, ''), to: name.replace(/\*$/, '') } };
}

/** A use of a key that is unread only because the repository gives the controller another prefix. */
export function underOtherPrefix(version: Version, key: string): Verdict | undefined {
  const moved = movedByPrefix(version, key);
  if (!moved) return undefined;
  const message = `With your ${settingName(moved)}, ${releaseName(version)} reads ${moved.key}, and not ${key}. Rename it, or take that setting out.`;
  return { code: 'key-dropped', severity: 'error', message };
}

function settingName({ setting }: { setting: string }): string {
  return named({ kind: setting.startsWith('env:') ? 'env' : 'flag', name: setting.replace(/^\w+:/, '') });
}

function isRenamedTo({ difference }: Move, key: string, { id, kind }: SurfaceSymbol): boolean {
  return difference.renamed.some(({ from, to }) => from === `${kind}:${key}` && to === id);
}

/** Whoever writes the new name of a key means it to be read. */
function isSuccessor({ difference }: Move, { id }: SurfaceSymbol): boolean {
  return difference.renamed.some(({ to }) => to === id);
}

function mayBeOn({ objects = [] }: SurfaceSymbol, object: HeldObject | undefined): boolean {
  return !object || objects.length === 0 || objects.includes('Object') || objects.includes(object.kind);
}

/** A literal that came or went matters only to a use that has it, or whose value is not known. */
function handlingChange(before: SurfaceSymbol, after: SurfaceSymbol, value: string | undefined): string | undefined {
  const [was = [], is = []] = [before.parsers, after.parsers];
  if (!sameSet(was, is)) {
    const through = (parsers: string[]): string =>
      parsers.length > 0 ? `through ${listed(parsers, 3)}` : 'through no parser';
    return `it goes ${through(is)}, and went ${through(was)}`;
  }
  const [old = [], now = []] = [before.values, after.values];
  const lost = old.filter((each) => !now.includes(each) && (value ?? each) === each);
  if (lost.length > 0) return `it is no longer compared with ${listed(lost.map(quoted))}`;
  const isNew = value !== undefined && now.includes(value) && !old.includes(value);
  return isNew ? `it is now compared with ${quoted(value)}` : undefined;
}

/** `objects` are those that the controller is seen to handle. */
function keyDefaults({ after: version, difference }: Move, objects: readonly HeldObject[]): Remark[] {
  return difference.changed.flatMap(({ before, after }) => {
    if (
      !isKey(after) ||
      before.default === undefined ||
      after.default === undefined ||
      before.default === after.default
    )
      return [];
    const message =
      `In ${releaseName(version)}, ${after.name} defaults to ${quoted(after.default)}, not ${quoted(before.default)}. ` +
      'Set it to keep the old value.';
    const upstream = upstreamOf(version, after);
    return objects
      .filter(({ kind, keys }) => after.objects?.includes(kind) && !keys.includes(after.name))
      .map(({ file, line }): Remark => ({
        code: 'default-changed',
        severity: 'warning',
        message,
        file,
        line,
        symbol: after.id,
        upstream,
      }));
  });
}
