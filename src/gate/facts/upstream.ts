// Finds the Go source of what a chart runs, with no configuration to go by.
import { join } from 'node:path';
import type { Controller } from '../../chart/controller.js';
import { matchingTag, sourceTags } from '../../chart/source-tags.js';
import { holdsCharts, imageSources, sourceCandidates } from '../../chart/sources.js';
import { CannotRun } from '../../core/cannot-run.js';
import { unique } from '../../core/values.js';
import type { Host } from '../../host/host.js';
import { withoutLogins } from '../../host/urls.js';
import { moveOf } from '../../impact/reading.js';
import type { Install, Move, Version } from '../../impact/types.js';
import type { Revision, SourceFiles } from '../../source/files.js';
import { listTags, openCommit, resolveRevision } from '../../source/source.js';
import { releaseDifference } from '../../surface/difference.js';
import { surfaceOf } from '../../surface/surface.js';
import type { Deployment, Hints } from './deployments.js';

export interface Located extends Revision {
  chart: string;
  source: string;
  files: SourceFiles;
  /** What it was fetched with, and its modules are. */
  fetcher: Host;
}

/** Why a chart is not followed to its source. That is no failure: many charts run no Go. */
export interface NoSource {
  why: string;
}

const MOST_CANDIDATES = 4;

/** The source of each deployment, all in one repository. Throws CannotRun for an outage, or a configured source. */
export async function locate(
  host: Host,
  deployments: readonly [Deployment, ...Deployment[]],
  hints: Hints,
): Promise<Located[] | NoSource> {
  const newest = deployments.at(-1) ?? deployments[0];
  if (newest.manifests && newest.containers.length === 0) return { why: 'it runs no container' };
  const refs = deployments.map((each) => refsOf(each, hints));
  if (refs.some(({ length }) => length === 0)) return { why: 'its image does not name a release' };
  const reasons: string[] = [];
  let outage: CannotRun | undefined;
  for (const source of sourcesToTry(newest, hints)) {
    try {
      const found = await locateIn(source === hints.source ? host : anonymous(host), source, newest, refs);
      if (!('why' in found)) return found;
      reasons.push(found.why);
    } catch (error) {
      if (!(error instanceof CannotRun) || source === hints.source) throw error;
      if (error.transient) outage ??= error;
      reasons.push(`${withoutLogins(source)} cannot be read`);
    }
  }
  if (outage) throw outage;
  return { why: reasons[0] ?? 'the chart does not say where its source is' };
}

export async function openRelease(host: Host, chart: string, source: string, ref: string): Promise<Located> {
  const revision = await resolveRevision(host, source, [ref]);
  return { ...revision, chart, source, fetcher: host, files: await openCommit(host, source, revision) };
}

export async function versionOf(host: Host, located: Located, installs: Install[]): Promise<Version & Located> {
  host.progress(`Reading ${located.chart} ${located.ref}`);
  return {
    ...located,
    source: withoutLogins(located.source),
    surface: await surfaceOf(located.fetcher, located.files),
    installs,
  };
}

export async function moveBetween(before: Version & Located, after: Version & Located): Promise<Move> {
  return moveOf(before, after, await releaseDifference(after.fetcher, before, after));
}

/** A chart is a stranger's. What it names must not open private code, by a login or from the cache, to a pull request. */
function anonymous(host: Host): Host {
  if (!host.confined) return host;
  return { ...host, credentialFor: () => Promise.resolve(undefined), cacheDir: join(host.cacheDir, 'anonymous') };
}

/** The words that a prefix of its tags may be made of. */
export function namesOf(chart: string, controller: Controller | undefined, source: string): string {
  return `${chart} ${controller?.image.replace(/[:@].*/s, '') ?? ''} ${source}`;
}

function refsOf({ chart, containers, values }: Deployment, { tag: template }: Hints): string[] {
  try {
    return sourceTags(chart, containers[0], { values: [values], template }).refs;
  } catch (error) {
    if (error instanceof CannotRun) return [];
    throw error;
  }
}

function sourcesToTry(deployment: Deployment, { source, isByName }: Hints): string[] {
  const declared = source === undefined || isByName ? candidatesFor(deployment) : [];
  if (source === undefined) return declared;
  return declared.includes(source) ? [source] : [...declared, source];
}

function candidatesFor({ chart, contents, containers }: Deployment): string[] {
  const declared = sourceCandidates(chart.name, contents.metadata, contents.prose);
  const all = unique([...declared, ...imageSources(containers[0]?.image ?? '', chart.name)]);
  return all.filter((source) => !holdsCharts(source)).slice(0, MOST_CANDIDATES);
}

async function locateIn(
  host: Host,
  source: string,
  { chart, containers }: Deployment,
  refs: readonly string[][],
): Promise<Located[] | NoSource> {
  const tags = await listTags(host, source);
  const names = namesOf(chart.name, containers[0], source);
  const matched = refs.map((each) => matchingTag(tags, each, names));
  const missing = refs[matched.indexOf(undefined)];
  if (missing) return { why: `${withoutLogins(source)} has no tag for ${missing[0] ?? ''}` };
  const located: Located[] = [];
  for (const ref of matched) {
    const release = await openRelease(host, chart.name, source, ref ?? '');
    if (!release.files.paths.some((path) => path.endsWith('.go')))
      return { why: `${withoutLogins(source)} holds no Go` };
    located.push(release);
  }
  return located;
}
