import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, searchPath } from '../../src/host/search-path.js';
import { scratch } from './scratch.js';

/** A folder for PATH that holds these shell scripts, and links to the `real` programs. */
export function programs(scripts = {}, real = []) {
  const files = Object.entries(scripts).map(([name, script]) => [name, `#!/bin/sh\n${script}\n`]);
  const folder = scratch(Object.fromEntries(files));
  for (const [name] of files) chmodSync(join(folder, name), 0o755);
  for (const name of real) symlinkSync(findProgram(name, searchPath(process.env)), join(folder, name));
  return folder;
}
