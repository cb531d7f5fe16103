// Derives what decides about the repository's objects at both releases, and runs it on them.
import { unlessCannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { groupBy, unique } from '../../core/values.js';
import { count } from '../../core/words.js';
import { logics } from '../../derive/derive.js';
import type { Host } from '../../host/host.js';
import type { HeldObject } from '../../impact/holdings.js';
import { changedOutcomes, type Derived } from '../../impact/outcomes.js';
import { owns } from '../../impact/ownership.js';
import { isRead, keyReader } from '../../impact/reading.js';
import type { Move } from '../../impact/types.js';
import type { SurfaceSymbol } from '../../surface/types.js';
import type { Hints } from './deployments.js';
import type { Located } from './upstream.js';

type Releases = readonly [Located, Located];

const MOST_READERS = 4;
const MOST_LINES = 60;
/** A function that builds a whole object is dear to derive, and gives another for many reasons that are not the key's. */
const PLAIN_ANSWER = /^[^{]*\) \(?(?:\w+ )?(?:bool|string|u?int\d*|float\d+|time\.Duration)(?:, (?:\w+ )?error)?\)? \{/;

export async function compareOutcomes(
  host: Host,
  move: Move,
  releases: Releases,
  { decisions }: Hints,
  objects: readonly HeldObject[],
): Promise<{ findings: Finding[]; limits: string[] }> {
  const findings: Finding[] = [];
  const limits: string[] = [];
  const derived = async ({ files }: Located, entry: string, opaque?: readonly string[]): Promise<Derived | undefined> =>
    (await unlessCannotRun(logics(host, files, [entry], { opaque })))?.[0];
  for (const { name, entry, opaque } of decisions) {
    const was = await derived(releases[0], entry, opaque);
    const is = was && (await derived(releases[1], entry, opaque));
    const found = is && changedOutcomes(move, name, [was, is], objects);
    findings.push(...(found?.findings ?? []));
    if (!found) limits.push(`${name} not compared`);
    else if (found.untried > 0) limits.push(`${name} not run on ${count(found.untried, 'object')}`);
  }
  const readers = editedReaders(move, releases, objects).filter(
    ({ entry }) => !decisions.some((each) => each.entry === entry),
  );
  for (const { entry, key, holders } of readers.slice(0, MOST_READERS)) {
    const is = await derived(releases[1], entry);
    const was = is && (await derived(releases[0], entry));
    if (!was) continue;
    const name = `${entry.replace(/^.*:/, '')}, which reads ${key},`;
    const changed = changedOutcomes(move, name, [was, is], holders).findings;
    findings.push(...changed.map((finding): Finding => ({ ...finding, symbol: `decision:${entry}` })));
  }
  return { findings, limits };
}

/** The short functions that the bump edits, and that read one of the controller's keys that an object has. */
function editedReaders(
  { before, after }: Move,
  [older, newer]: Releases,
  objects: readonly HeldObject[],
): { entry: string; key: string; holders: HeldObject[] }[] {
  const [was, is] = [keyReader(before), keyReader(after)];
  const pairs = unique(objects.flatMap(({ keys }) => keys)).flatMap((key) => {
    const [old, now] = [was(key), is(key)];
    if (!isRead(old) || !isRead(now) || now.symbol.module !== undefined || !owns(after, key)) return [];
    const isWorthRunning = (entry: string): boolean => {
      const [then, text] = [textOf(older, old.symbol, entry), textOf(newer, now.symbol, entry)];
      return (
        then !== undefined &&
        text !== undefined &&
        then !== text &&
        PLAIN_ANSWER.test(text) &&
        text.split('\n').length <= MOST_LINES
      );
    };
    return (now.symbol.readers ?? []).filter(isWorthRunning).map((entry) => ({ entry, key }));
  });
  return [...groupBy(pairs, ({ entry }) => entry).values()].map((group) => ({
    ...group[0],
    holders: objects.filter(({ keys }) => group.some(({ key }) => keys.includes(key))),
  }));
}

/** A reader as gofmt lays it out, from the files in which a key is read. */
function textOf({ files }: Located, { at }: SurfaceSymbol, entry: string): string | undefined {
  const name = /\w+$/.exec(entry)?.[0] ?? '';
  const declaration = new RegExp(String.raw`^func (?:\([^)]*\) )?${name}\([^]*?^\}`, 'm');
  const paths = unique(at.map(({ file }) => file)).filter((path) => files.paths.includes(path));
  return paths.map((path) => declaration.exec(files.read(path).toString())?.[0]).find((text) => text !== undefined);
}
