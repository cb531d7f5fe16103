import type { Host } from '../host/host.js';
import { openCommit } from './commit.js';
import { openDirectory } from './directory.js';
import type { SourceFiles } from './files.js';
import { isBareRepository, localDirectory } from './location.js';
import { resolveRevision } from './refs.js';

export { openCommit } from './commit.js';
export { sourceLink } from './link.js';
export { absoluteLocation } from './location.js';
export { openModule } from './module.js';
export { listTags, resolveRevision } from './refs.js';

/** With no ref, a directory gives its files as they are, and a URL or a bare repository gives its HEAD. */
export async function openSource(
  host: Host,
  location: string,
  ref?: string,
  meanwhile?: () => void,
): Promise<SourceFiles> {
  const directory = ref === undefined ? localDirectory(host, location) : undefined;
  if (directory && !isBareRepository(directory)) return openDirectory(directory);
  return openCommit(host, location, await resolveRevision(host, location, [ref ?? 'HEAD']), meanwhile);
}
