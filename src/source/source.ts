import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../host/host.js';
import { openCommit } from './commit.js';
import { openDirectory } from './directory.js';
import type { SourceFiles } from './files.js';
import { localDirectory } from './location.js';
import { resolveRevision } from './refs.js';

export { openCommit } from './commit.js';
export { sourceLink } from './link.js';
export { absoluteLocation } from './location.js';
export { openModule } from './module.js';
export { listTags, resolveRevision } from './refs.js';

/** With no ref, a directory gives its files as they are, and a URL or a bare repository gives its HEAD. */
export async function openSource(host: Host, location: string, ref?: string): Promise<SourceFiles> {
  const directory = ref === undefined ? localDirectory(host, location) : undefined;
  if (directory && !isBareRepository(directory)) return openDirectory(directory);
  return openCommit(host, location, await resolveRevision(host, location, [ref ?? 'HEAD']));
}

function isBareRepository(directory: string): boolean {
  return ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(directory, name)));
}
