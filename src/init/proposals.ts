import { CannotRun } from '../core/cannot-run.js';
import { listed } from '../core/words.js';
import { proposeEntries } from '../derive/propose.js';
import type { Proposal as Ranked } from '../derive/types.js';
import type { Installation } from '../gate/facts/installations.js';
import type { Host } from '../host/host.js';
import { openCommit, resolveRevision } from '../source/source.js';
import { showChart } from './chart-facts.js';
import { freeName, type Proposal } from './draft.js';
import { sourceCandidates } from '../chart/sources.js';

const MAX_SOURCES = 3;
const MAX_CHOSEN = 5;
const MAX_PROPOSED = 10;

/** The source that has functions which decide with `keys`, and those functions. */
export async function propose(
  host: Host,
  { pin, refs }: Installation,
  keys: readonly string[],
  given: string | undefined,
): Promise<{ source: string; proposals: Proposal[] }> {
  const candidates =
    given === undefined
      ? sourceCandidates(pin.chart, await showChart(host, pin, 'chart'), await showChart(host, pin, 'all'))
      : [given];
  const reasons = candidates.length === 0 ? [`The chart ${pin.chart} does not say where its source is.`] : [];
  for (const source of candidates.slice(0, MAX_SOURCES)) {
    try {
      const files = await openCommit(host, source, await resolveRevision(host, source, refs));
      const ranked = await proposeEntries(host, files, keys);
      if (ranked.length > 0) return { source, proposals: choose(ranked) };
      reasons.push(`No function of ${source} decides with ${listed(keys, 4)}.`);
    } catch (error) {
      if (!(error instanceof CannotRun) || given !== undefined) throw error;
      reasons.push(error.message);
    }
  }
  const remedy = `If the policies mirror ${pin.chart}, name its controller's repository with --chart and --source.`;
  throw new CannotRun('entry-not-found', [...reasons, remedy].join('\n'), pin);
}

/** Those that score at least half of the best are chosen, and the next ones only offered. */
export function choose(ranked: readonly Ranked[]): Proposal[] {
  const names = new Set<string>();
  const best = ranked[0]?.score ?? 0;
  return ranked.slice(0, MAX_PROPOSED).map(({ entry, keys, score }, rank) => {
    const name = freeName(decisionName(entry), (taken) => names.has(taken));
    names.add(name);
    return { name, entry, keys, chosen: rank < MAX_CHOSEN && score >= best / 2 };
  });
}

/** `pkg/service:task.buildLoadBalancerScheme` is service-load-balancer-scheme. */
function decisionName(entry: string): string {
  const [directory = '', member = ''] = entry.split(':');
  const words = (member.split('.').at(-1) ?? '')
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3-$2$4')
    .toLowerCase();
  const folder = directory.split('/').at(-1) ?? '';
  const subject = words.replace(/^(?:build|get|compute|is)-/, '');
  return subject.startsWith(folder) ? subject : `${folder}-${subject}`;
}
