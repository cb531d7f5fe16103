import { basename, join } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import type { Environment, Host, Tool } from './host.js';
import { releases, type PinnedTool } from './releases.js';
import { findProgram, searchPath } from './search-path.js';
import { toolsDirOf } from './settings.js';

export const GIT_REMEDY = 'Install it with your package manager, or from https://git-scm.com.';

/** Implements `Host.tool`. */
export async function obtainTool(host: Host, name: Tool): Promise<string> {
  const found = findTool(host.env, name);
  if (found) return found;
  if (name === 'git') throw new CannotRun('tool-missing', `git is not on PATH. ${GIT_REMEDY}`);
  const { installTool } = await import('./install.js');
  await installTool(host, name, prefixOf(host.env, name));
  return join(prefixOf(host.env, name), 'bin', name);
}

/** The tool on PATH, else the one that was installed for the user. */
export function findTool(env: Environment, name: Tool): string | undefined {
  if (name === 'git') return findProgram(name, searchPath(env));
  // A version manager's shim needs the user's home and settings, which these tools are not given.
  const folders = searchPath(env).filter((folder) => basename(folder) !== 'shims');
  return findProgram(name, [...folders, join(prefixOf(env, name), 'bin')]);
}

function prefixOf(env: Environment, name: PinnedTool): string {
  return join(toolsDirOf(env), `${name}-${releases[name].version}`);
}
