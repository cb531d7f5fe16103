import pMap from 'p-map';
import { matchingTag } from '../../chart/source-tags.js';
import type { Watch } from '../../config/load.js';
import { blaming, CannotRun, unlessCannotRun } from '../../core/cannot-run.js';
import { groupBy } from '../../core/values.js';
import { derive } from '../../derive/derive.js';
import type { Decision } from '../../derive/types.js';
import type { Host } from '../../host/host.js';
import { withoutLogins } from '../../host/urls.js';
import { KEYS } from '../../ledger/keys.js';
import { compareLabels } from '../../ledger/versions.js';
import { listTags, openCommit, resolveRevision } from '../../source/source.js';
import type { Revision, SourceFiles } from '../../source/files.js';
import { hintsFor } from './deployments.js';
import { install, type Installation } from './installations.js';
import { keysDecision, readKeys, type KeyReading } from './keys.js';
import type { Pinned } from './pinned.js';
import { locate, namesOf, type Located } from './upstream.js';

/** One pinned version of a chart, followed to its source and derived. */
export interface Release extends Revision {
  label: string;
  digest: string | undefined;
  installations: [Installation, ...Installation[]];
  origin: Origin;
  source: SourceFiles;
  decisions: ReadonlyMap<string, Decision>;
  /** In a ledger for keys alone. */
  keys?: KeyReading;
}

/** The git URL or path of a source, and what it may be fetched with. */
type Origin = Pick<Located, 'source' | 'fetcher'>;

const RENDERS_AT_ONCE = 4;

/** Oldest first. `mentioned` are the keys that a ledger for keys alone looks for. */
export async function deriveReleases(
  host: Host,
  { watch, pins }: Pinned,
  mentioned?: readonly string[],
): Promise<Release[]> {
  const installations = await pMap(pins, (pin) => install(host, watch, pin, mentioned !== undefined), {
    concurrency: RENDERS_AT_ONCE,
  });
  const releases: Release[] = [];
  for (const [label, group] of byLabel(installations)) {
    const [first] = group;
    const origin = await originOf(host, watch, first);
    const revision = await blaming(first.pin, () => revisionOf(origin, watch, first));
    const source = await blaming(watch.placeOf('source'), () => openCommit(origin.fetcher, origin.source, revision));
    const located = { ...origin, ...revision, chart: watch.chart, files: source };
    const keys = mentioned && (await readKeys(host, located, group, mentioned));
    const decisions = keys
      ? new Map([[KEYS, keysDecision(keys)]])
      : await deriveDecisions(host, watch, source, revision.ref);
    releases.push({
      ...revision,
      label,
      digest: first.digest,
      installations: group,
      origin,
      source,
      decisions,
      keys,
    });
  }
  return releases.sort((a, b) => compareLabels(a.label, b.label));
}

async function originOf(host: Host, watch: Watch, { pin, deployment }: Installation): Promise<Origin> {
  const source = watch.source ?? hintsFor(undefined, watch.chart).source;
  if (source !== undefined) return { source, fetcher: host };
  const hints = { tag: watch.tag, decisions: [] };
  const found = deployment
    ? await blaming(pin, () => locate(host, [deployment], hints))
    : { why: 'no chart is pinned' };
  if (!('why' in found) && found[0]) return { source: found[0].source, fetcher: found[0].fetcher };
  const why = 'why' in found ? `: ${found.why}` : '';
  const message = `The source of ${watch.chart} was not found${why}. Name it with \`source\`.`;
  throw new CannotRun('invalid-config', message, watch.placeOf('source'));
}

/** Where no ref has the very name, a tag that has it behind a prefix will do, as in `controller-v1.2.0`. */
async function revisionOf(
  { fetcher, source }: Origin,
  watch: Watch,
  { refs, controller }: Installation,
): Promise<Revision> {
  try {
    return await resolveRevision(fetcher, source, refs);
  } catch (error) {
    if (!(error instanceof CannotRun) || error.code !== 'ref-not-found') throw error;
    const tags = (await unlessCannotRun(listTags(fetcher, source))) ?? [];
    const tag = matchingTag(tags, refs, namesOf(watch.chart, controller, source));
    if (tag === undefined) throw error;
    return resolveRevision(fetcher, source, [tag]);
  }
}

/** Two repositories may publish different charts under one name and version. */
function byLabel(installations: readonly Installation[]): Map<string, [Installation, ...Installation[]]> {
  return groupBy(installations, ({ label, digest, pin }) => {
    const clashes = installations.some((other) => other.label === label && other.digest !== digest);
    return clashes ? `${label} (from ${withoutLogins(pin.repository) || 'a tag'})` : label;
  });
}

async function deriveDecisions(
  host: Host,
  watch: Watch,
  source: SourceFiles,
  ref: string,
): Promise<Map<string, Decision>> {
  const entries = Object.entries(watch.decisions);
  try {
    const decisions = await derive(host, source, Object.values(watch.decisions), {
      opaque: watch.opaque,
      readers: true,
    });
    return new Map(entries.flatMap(([name], index) => (decisions[index] ? [[name, decisions[index]]] : [])));
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    const [name = ''] = entries.find(([, entry]) => error.message.includes(entry)) ?? [];
    const place = watch.placeOf('decisions', name);
    throw new CannotRun(error.code, `At ${ref}: ${error.message}`, {
      ...place,
      transient: error.transient,
      cause: error,
    });
  }
}
