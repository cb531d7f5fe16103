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
import type { Hints } from './deployments.js';
import type { Located } from './upstream.js';

type Releases = readonly [Located, Located];

const MOST_READERS = 4;
/** A function that builds a whole object gives another one for many reasons that are not the key's. */
const PLAIN_ANSWERS = new Set<unknown>(['bool', 'string', 'int', 'float', 'duration']);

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
    const was = is && PLAIN_ANSWERS.has(is.variants[0]?.answerType) && (await derived(releases[0], entry));
    if (!was) continue;
    const name = `${entry.replace(/^.*:/, '')}, which reads ${key},`;
    const changed = changedOutcomes(move, name, [was, is], holders).findings;
    findings.push(...changed.map((finding): Finding => ({ ...finding, symbol: `decision:${entry}` })));
  }
  return { findings, limits };
}

/** The functions that read one of the controller's keys that an object has, in a file that the bump changes. */
function editedReaders(
  { before, after }: Move,
  [older, newer]: Releases,
  objects: readonly HeldObject[],
): { entry: string; key: string; holders: HeldObject[] }[] {
  const [was, is] = [keyReader(before), keyReader(after)];
  const pairs = unique(objects.flatMap(({ keys }) => keys)).flatMap((key) => {
    const [old, now] = [was(key), is(key)];
    if (!isRead(old) || !isRead(now) || now.symbol.module !== undefined || !owns(after, key)) return [];
    const isEdited = now.symbol.at.some(({ file }) => older.files.fingerprint(file) !== newer.files.fingerprint(file));
    const entries = isEdited ? now.symbol.readers?.filter((entry) => old.symbol.readers?.includes(entry)) : [];
    return (entries ?? []).map((entry) => ({ entry, key }));
  });
  return [...groupBy(pairs, ({ entry }) => entry).values()].map((group) => ({
    ...group[0],
    holders: objects.filter(({ keys }) => group.some(({ key }) => keys.includes(key))),
  }));
}
