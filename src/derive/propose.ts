import { packageVersion } from '../core/package.js';
import { cachedJson } from '../host/cache.js';
import type { Host } from '../host/host.js';
import type { SourceFiles } from '../source/files.js';
import { ANALYSER_REVISION } from './revision.js';
import type { Proposal } from './types.js';

/** The functions that decide with some annotation and label keys, the likeliest first. */
export async function proposeEntries(host: Host, source: SourceFiles, keys: readonly string[]): Promise<Proposal[]> {
  const propose = async (): Promise<Proposal[]> => (await import('./candidates.js')).rankCandidates(host, source, keys);
  if (source.id === undefined) return propose();
  return cachedJson(host, ['proposals', ANALYSER_REVISION, packageVersion(), source.id, ...keys.toSorted()], propose);
}
