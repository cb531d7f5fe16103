import pMap from 'p-map';
import type { Watch } from '../../config/load.js';
import { blaming, CannotRun } from '../../core/cannot-run.js';
import { groupBy } from '../../core/values.js';
import { derive } from '../../derive/derive.js';
import type { Decision } from '../../derive/types.js';
import type { Host } from '../../host/host.js';
import { withoutLogins } from '../../host/urls.js';
import { compareLabels } from '../../ledger/versions.js';
import { openCommit, resolveRevision } from '../../source/source.js';
import type { Revision, SourceFiles } from '../../source/files.js';
import { install, type Installation } from './installations.js';
import type { Pinned } from './pinned.js';

/** One pinned version of a chart, followed to its source and derived. */
export interface Release extends Revision {
  label: string;
  digest: string | undefined;
  installations: [Installation, ...Installation[]];
  source: SourceFiles;
  decisions: ReadonlyMap<string, Decision>;
}

const RENDERS_AT_ONCE = 4;

/** Oldest first. */
export async function deriveReleases(host: Host, { watch, pins }: Pinned): Promise<Release[]> {
  const installations = await pMap(pins, (pin) => install(host, watch, pin), { concurrency: RENDERS_AT_ONCE });
  const releases: Release[] = [];
  for (const [label, group] of byLabel(installations)) {
    const [{ pin, refs, digest }] = group;
    const revision = await blaming(pin, () => resolveRevision(host, watch.source, refs));
    const source = await blaming(watch.placeOf('source'), () => openCommit(host, watch.source, revision));
    const decisions = await deriveDecisions(host, watch, source, revision.ref);
    releases.push({ ...revision, label, digest, installations: group, source, decisions });
  }
  return releases.sort((a, b) => compareLabels(a.label, b.label));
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
