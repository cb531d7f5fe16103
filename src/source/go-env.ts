import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../host/host.js';
import { firstSet, homeOf } from '../host/settings.js';

/** Go's settings: the environment, over what `go env -w` saved. An empty variable counts as unset. */
export async function goSettings(env: Environment): Promise<Environment> {
  const file = firstSet(env, 'GOENV') ?? join(configFolderOf(env), 'go', 'env');
  // Go, too, passes over a file that it cannot read.
  const text = file === 'off' ? '' : await readFile(file, 'utf8').catch(() => '');
  const saved = Array.from(text.matchAll(/^\uFEFF?(GO\w+)=(.*)/gm), ([, name = '', value]) => [name, value] as const);
  return Object.fromEntries([...saved, ...Object.entries(env).filter(([, value]) => value)]);
}

function configFolderOf(env: Environment): string {
  if (process.platform === 'darwin') return join(homeOf(env), 'Library', 'Application Support');
  return firstSet(env, 'XDG_CONFIG_HOME') ?? join(homeOf(env), '.config');
}
