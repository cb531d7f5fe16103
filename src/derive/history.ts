import semver from 'semver';
import { CannotRun } from '../core/cannot-run.js';
import type { Host } from '../host/host.js';
import { listTags, openSource } from '../source/source.js';
import { diff } from './derive.js';
import { isChanged } from './difference.js';
import type { DeriveOptions, Difference } from './types.js';

export interface History {
  /** Every release that was looked at, oldest first. */
  releases: string[];
  /** The steps in which some decision changed or moved, each with only those decisions. */
  changes: { from: string; to: string; decisions: Difference[] }[];
}

/** How the entries changed from release to release. Each is followed wherever it moves. */
export async function history(
  host: Host,
  location: string,
  range: { from: string; to: string },
  entries: readonly string[],
  options?: DeriveOptions,
): Promise<History> {
  const releases = releasesBetween(await listTags(host, location), range.from, range.to);
  const changes: History['changes'] = [];
  let before = await openSource(host, location, range.from);
  for (const [index, to] of releases.slice(1).entries()) {
    const from = releases[index] ?? range.from;
    host.progress(`Comparing ${from} with ${to}`);
    const after = await openSource(host, location, to);
    const differences = await diff(host, before, after, entries, options).catch((error: unknown) => {
      if (!(error instanceof CannotRun)) throw error;
      throw new CannotRun(error.code, `Between ${from} and ${to}: ${error.message}`, {
        transient: error.transient,
        cause: error,
      });
    });
    const decisions = differences.filter((each) => isChanged(each) || hasMoved(each));
    if (decisions.length > 0) changes.push({ from, to, decisions });
    before = after;
  }
  return { releases, changes };
}

function hasMoved({ movedTo, movedFrom }: Difference): boolean {
  return movedTo !== undefined && movedTo !== movedFrom;
}

/** In version order: the two ends, and the stable releases between them that are tagged in the same way. */
function releasesBetween(tags: readonly string[], from: string, to: string): string[] {
  const [first, last] = [from, to].map((tag) => {
    const release = parseRelease(tag);
    if (!release)
      throw new CannotRun('usage', `${tag} is not a version. Give two release tags, or use \`pinledger diff\`.`);
    return release;
  });
  if (!first || !last || semver.gte(first.version, last.version)) {
    throw new CannotRun('usage', `${from} is not older than ${to}. Give the older release as --from.`);
  }
  const between = tags
    .flatMap((tag) => parseRelease(tag) ?? [])
    .filter(({ prefix, version }) => (prefix === first.prefix || prefix === last.prefix) && !semver.prerelease(version))
    .filter(({ version }) => semver.gt(version, first.version) && semver.lt(version, last.version))
    .sort((a, b) => semver.compare(a.version, b.version));
  return [from, ...between.map(({ tag }) => tag), to];
}

/** The stable releases before one that are tagged in the same way, newest first. */
export function releasesBefore(tags: readonly string[], tag: string): string[] {
  const last = parseRelease(tag);
  return tags
    .flatMap((each) => parseRelease(each) ?? [])
    .filter(
      ({ prefix, version }) =>
        prefix === last?.prefix && !semver.prerelease(version) && semver.lt(version, last.version),
    )
    .sort((a, b) => semver.rcompare(a.version, b.version))
    .map((release) => release.tag);
}

function parseRelease(tag: string): { tag: string; prefix: string; version: string } | undefined {
  const [, prefix = '', version = ''] = /^(.*?)(\d+\.\d+\.\d+.*)$/.exec(tag) ?? [];
  return semver.valid(version) ? { tag, prefix, version } : undefined;
}
